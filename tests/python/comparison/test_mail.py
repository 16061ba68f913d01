"""The mail, and when it says that the model is confirmed."""

import pytest

import pgstatsim
from pgbench_samples import summary

BASE, CANDIDATE = (2010.25, 1998.5, 2003.75, 1500.5), (1902.5, 1895.25, 1910.75, 1899.5)
LSCPU = "CPU(s): 16\nModel name: Example Xeon 1234\nSocket(s): 1\nThread(s) per core: 2\n"
SETTINGS = (
    "shared_buffers = 8GB\npg_stat_statements.max = 900\nprimary_conninfo = 'password=hunter2'\n"
)


@pytest.fixture
def files(tmp_path):
    banner = "pgbench (18.1 (Debian 18.1-1), server 17.4)\n"
    for name, values in (("master.log", BASE), ("patched.log", CANDIDATE)):
        (tmp_path / name).write_text(
            "".join(banner + summary(value).partition("\n")[2] for value in values)
        )
    (tmp_path / "lscpu.txt").write_text(LSCPU)
    (tmp_path / "postgresql.conf").write_text(SETTINGS)
    return [
        tmp_path / name for name in ("master.log", "patched.log", "lscpu.txt", "postgresql.conf")
    ]


def test_it_holds_all_that_a_reader_needs(cli, files, tmp_path):
    run = cli("compare", *files[:2], "--mail", "--setup", files[2], "--setup", files[3])
    mail = " ".join(run.out.split())
    for words in (
        "PostgreSQL 17.4, pgbench 18.1",
        "Example Xeon 1234, CPUs: 16",
        "shared_buffers = '8GB', pg_stat_statements.max = '900'",
        "select-only, scale 10, prepared protocol, clients: 8",
        "t intervals on the logarithms",
        f"master.log: {' '.join(map(str, BASE))}",
        f"patched.log: {' '.join(map(str, CANDIDATE))}",
        "Note: run 4 of master.log",
    ):
        assert words in mail
    assert "hunter2" not in mail
    assert str(tmp_path) not in mail
    assert (max(map(len, run.out.splitlines())) <= 72, run.err) == (True, "")


def test_what_is_unknown_is_said_to_be(cli, files):
    run = cli("compare", *files[:2], "--mail")
    assert "Hardware: not recorded with the runs" in run.out
    assert "neither lscpu's" in cli("compare", *files[:2], "--setup", files[0]).refusal


def test_a_stored_comparison_gives_the_same_mail(files, tmp_path):
    answer = pgstatsim.compare(*files[:2], setup=files[2:])
    answer.save(tmp_path / "answer.json")
    assert pgstatsim.load(tmp_path / "answer.json").to_mail() == answer.to_mail()


@pytest.mark.parametrize(
    ("scatter", "extra_loss", "agrees"), [(0.002, 0, True), (0.15, 0, None), (0.15, 0.7, False)]
)
def test_only_a_sharp_measurement_can_agree(scatter, extra_loss, agrees):
    scenario = {"machine": "lab-zen4", "workload": "select-only", "model": "analytic"}
    factor = (1 - pgstatsim.predict(scenario).loss_pct / 100) * (1 - extra_loss)
    base = [30_000 * (1 + step * scatter) for step in (-1, 0, 1)]
    answer = pgstatsim.compare(
        base, [factor * tps for tps in base], scenario=scenario, paired=False
    )
    assert answer.comparisons[0].agrees_with_prediction is agrees
    assert ("measurement agrees" in " ".join(answer.to_mail().split())) is bool(agrees)
