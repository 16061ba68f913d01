"""Each limit of docs/files.md, just past its edge and under a cap on memory and CPU time."""

import gzip
import json
import os

import pytest

from capped import run_command, run_python
from pgstatsim import _core
from pgstatsim.readers.exports.export import MAX_ENTRIES

MB = 1 << 20


def counting_to(count):
    return ",".join(map(str, range(1, count + 1)))


def test_every_parameter_ends_at_its_declared_limits(tmp_path):
    program = """
import math, pgstatsim
from pgstatsim import _core
for one in _core.all_parameters():
    if one.kind not in ("integer", "number"):
        continue
    for edge, way in ((one.min, -1), (one.max, 1)):
        pgstatsim.Scenario(**{one.name: edge})
        past = edge + way if one.kind == "integer" else math.nextafter(edge, way * math.inf)
        try:
            pgstatsim.predict(**{one.name: past if abs(past) > 1e-99 else -1e-99})
        except pgstatsim.InputError as error:
            print(str(error).split()[0])
"""
    run = run_python("-c", program, folder=tmp_path)
    numbers = [one.name for one in _core.all_parameters() if one.kind in ("integer", "number")]
    assert run.out.split() == [name for name in numbers for _ in range(2)], run.err


def test_the_largest_server_fits_under_the_cap(tmp_path):
    flags = "--cores 1024 --clients 20000 --max 5000000 --shapes 1000000000 --statements 200000"
    answer = run_command("predict", *flags.split(), "--json", folder=tmp_path).json
    assert answer["entries"] == pytest.approx(200_000, rel=0.01)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (f"sweep --seed {counting_to(3163)} --clients {counting_to(3162)}", "limit is 10,000,000"),
        (f"sweep --seed {counting_to(11)} --clients {counting_to(9091)}", "100,001 points"),
        (f"sweep --seed {counting_to(17)} --clients {counting_to(18)} --plot a.png", "16 lines"),
        ("sweep --seed 1,2 --threads 1025", "from 1 to 1,024"),
        ("timeline --backends 257", "from 1 to 256"),
        ("timeline --duration-ms 10001", "to 10,000"),
        ("predict --rate 0.01 --statements 30000001", "95 years"),
        ("measure --clients 1001", "up to 1,000"),
        ("measure --text-bytes 1000001", "up to 1,000,000"),
        ("measure --protocol prepared --shapes 16385", "16,384"),
        ("measure" + " --candidate max=100" * 8, "from 1 to 7"),
        ("measure --seconds 86401", "to 86,400"),
        ("calibrate --seconds 86401", "to 86,400"),
        ("capture host=/nowhere --interval-s 86401", "to 86,400"),
        ("validate --live --scenarios 1001", "to 1,000"),
    ],
    ids=lambda text: text[:32],
)
def test_flags(flags, message, tmp_path):
    assert message in run_command(*flags.split(), folder=tmp_path).refusal
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("command", "start", "filler", "limit_bytes"),
    [
        ("predict", "max = 100\n", "# a\n", MB),
        ("predict --machine", '{"format": "pgstatsim-machine"', " ", MB),
        ("predict --settings", "work_mem = 4MB\n", "# a\n", 4 * MB),
        ("predict --plan", '{"Plan": {', " ", 16 * MB),
        ("inspect", "tps = 1000.5\n", "note\n", 32 * MB),
        ("measure --script", "SELECT 1;\n", "-- a\n", 64 * MB),
        ("inspect", '{"format": "pgstatsim-prediction"', " ", 256 * MB),
    ],
)
def test_sizes_of_files(command, start, filler, limit_bytes, tmp_path):
    write_packed(tmp_path / "big", start, filler, limit_bytes + 1 - len(start))
    refusal = run_command(*command.split(), "./big", folder=tmp_path).refusal
    assert f"larger than {limit_bytes:,} bytes" in refusal


def test_the_length_of_a_line(tmp_path):
    write_packed(tmp_path / "big", "calls,query\n1,", "x", 64 * MB - 1)
    assert "line is longer" in run_command("inspect", "big", folder=tmp_path).refusal


def test_the_rows_of_an_export(tmp_path):
    """The real limit takes a minute to reach, so it is only tried on request."""
    rows = MAX_ENTRIES if os.environ.get("PGSTATSIM_TEST_FULL_SIZE") else 50_000
    write_packed(tmp_path / "big", "queryid,calls\n", "7,1\n", 4 * (rows + 1))
    program = (
        f"from pgstatsim.readers.exports import export; export.MAX_ENTRIES = {rows}; "
        "from pgstatsim.cli.main import main; raise SystemExit(main(['inspect', 'big']))"
    )
    refusal = run_python("-c", program, folder=tmp_path).refusal
    assert f"line {rows + 2}: there are more than {rows:,} rows" in refusal


def test_the_cells_of_a_list_of_runs(tmp_path):
    write_packed(tmp_path / "big", "1\n", "1\n", 2 * 2_000_000)
    assert "over 2,000,000 cells" in run_command("inspect", "big", folder=tmp_path).refusal


def test_the_columns_of_an_export(tmp_path):
    names = ",".join(f"c{index}" for index in range(1664))
    (tmp_path / "wide.csv").write_text(f"calls,{names}\n1{',0' * 1664}\n")
    assert "over 1,664 columns" in run_command("inspect", "wide.csv", folder=tmp_path).refusal


def test_a_machine_with_too_many_vcpus(tmp_path):
    profile = json.loads(_core.shipped_machine_files()["lab-zen4"])
    profile["hardware"]["vcpus"] = 1025
    (tmp_path / "profile.json").write_text(json.dumps(profile))
    (tmp_path / "lscpu.txt").write_text("Architecture: x86_64\nCPU(s): 1025\nSocket(s): 1\n")
    for name in ("profile.json", "lscpu.txt"):
        refusal = run_command("predict", "--machine", name, folder=tmp_path).refusal
        assert "the limit is 1,024" in refusal


def write_packed(path, start, filler, filler_bytes):
    """Members of a gzip file simply follow each other, so one megabyte is packed only once."""
    block = (filler * MB).encode()[: MB - MB % len(filler)]
    whole, rest = divmod(filler_bytes, len(block))
    parts = gzip.compress(start.encode()), gzip.compress(block) * whole, gzip.compress(block[:rest])
    path.write_bytes(b"".join(parts))
