"""Tables and lists of runs, from files, folders, standard input and memory."""

import io

import pytest
import runs_from_text

from pgbench_samples import summary
from pgstatsim.errors import InputError
from pgstatsim.readers.runs.sources import read_runs

read = runs_from_text.read


@pytest.mark.parametrize(
    "text",
    [
        "1500.5\n1600\n",
        "1500.5 1600",
        "1500.5,1600",
        "[1500.5, 1600]",
        "1500,5\n1600\n",
        "1,500.5\n1,600\n",
        "# master\n\n> 1500.5  # warm\n> 1600\n",
        "Results of Monday\n1500.5\n1600\n",
    ],
)
def test_lists(read, text):
    runs = read(text)
    assert (runs.kind, [run.value for run in runs.runs]) == ("numbers", [1500.5, 1600])


def test_a_heading_or_a_unit_says_what_a_list_measures(read):
    assert [run.tps for run in read("TPS\n5\n6\n").runs] == [5, 6]
    assert [run.seconds for run in read("500 ms\n250 ms\n").runs] == [0.5, 0.25]


@pytest.mark.parametrize(
    "text",
    [
        "run,clients,mode,tps\n1,8,simple,1500.5\n2,16,prepared,1600\n",
        "Title;;;\n;;;\nRun;Clients;Query Mode;TPS\n1;8;simple;1.500,5\n2;16;prepared;1.600\n",
        "clients\tprotocol\tavg_tps\tstddev_tps\n8\tsimple\t1500.5\t3\n16\tprepared\t1600\t4\n",
        "clients | mode | tps\n--+--+--\n 8 | simple | 1500.5\n 16 | prepared | 1600\n(2 rows)\n",
        (
            "Hi,\n\n> | clients | mode | tps |\n> |--|--|--|\n> | 8 | simple | 1500.5 |\n"
            "> | 16 | prepared | 1600 |\n\nRegards\n"
        ),
        'clients,notes,mode,tps\n8,"two\nlines",simple,1500.5\n16,,prepared,1600\n',
        "clients,mode,tps\n-,,1/s\n8,Simple,1500.5\n16,prepared,1600\n",
        "clients  mode      tps\n8  simple  1500.5\n16  prepared  1600\n",
        (
            "when,clients,mode,tps,cpu\n2025-01-01 10:00,8,simple,1500.5,71.25\n"
            "2025-01-01 11:00,16,prepared,1600,80.31\nAverage,,,1550.25,\n"
        ),
    ],
)
def test_tables(read, text):
    assert [(run.tps, run.clients, run.protocol, run.label) for run in read(text).runs] == [
        (1500.5, 8, "simple", None),
        (1600, 16, "prepared", None),
    ]


@pytest.mark.parametrize(
    ("heading", "field", "value"),
    [
        ("Latency (us)", "latency_ms", 0.25),
        ("latency", "latency_ms", 250),
        ("elapsed_ms", "seconds", 0.25),
        ("time [s]", "seconds", 250),
        ("score", "value", 250),
    ],
)
def test_the_name_of_a_column_gives_measure_and_unit(read, heading, field, value):
    assert getattr(read(f"run,{heading}\n1,250\n").runs[0], field) == pytest.approx(value)


def test_points_that_may_group_thousands_get_a_warning(read):
    assert "could mark thousands" in read("run;tps\n1;1.200\n2;1.300\n").warnings[0]
    assert read("run;tps\n1;1.200\n2;1.3\n").warnings == ()


def test_other_settings_make_the_label(read):
    runs = read("build,max,duration,tps,latency_ms\nold,1000,60,5,2\nnew,5000,60,6,3\n").runs
    assert [(run.label, run.latency_ms) for run in runs] == [
        ("build=old, max=1000", 2),
        ("build=new, max=5000", 3),
    ]


def test_repetitions_side_by_side(read):
    runs = read("build | try1 | try2 | loss\nold | 5.5 | 5.6 | 0%\nnew | 4.5 | 4.6 | 18%\n").runs
    assert [(run.label[-3:], run.value) for run in runs] == [
        *(("old", 5.5), ("old", 5.6), ("new", 4.5), ("new", 4.6))
    ]


def test_column_settles_an_ambiguous_measure(read):
    text = "tps_before,tps_after\n5,6\n7,8\n"
    with pytest.raises(InputError, match=r"tps_before, tps_after.*--column"):
        read(text)
    assert [(run.tps, run.label) for run in read(text, column="TPS after").runs] == [
        *((6, None), (8, None))
    ]
    with pytest.raises(InputError, match="no single column is called 'tsp'"):
        read(text, column="tsp")


@pytest.mark.parametrize("bad", ["0", "nan", "inf", "", "#DIV/0!"])
def test_a_run_without_a_result_is_not_usable(read, bad):
    runs = read(f"run,tps\n1,5\n2,{bad}\n3,6\n")
    assert [(run.tps, run.usable) for run in runs.runs] == [(5, True), (None, False), (6, True)]
    assert "line 3" in runs.warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5\n-6\n", "line 2: a result cannot be negative"),
        ("run,tps\n", "a heading but no runs"),
        ("tps\nabout 5\n6\n7\n", "line 2: this line of the list"),
        ("0\n0\n", "no result above zero"),
        ("1,234\n1,250\n", "decimals or thousands"),
        ("5\n6x\n7\n", "line 2: this line of the list"),
        ("1 500.5 3\n2 600.5 3\n", "no heading"),
        ("1,1500\n2,1600\n3,1550\n", "no heading"),
        ("run,clients,tps\n1,8,5\n2,8", "line 3: .*truncated"),
        ("run,tps\n1,5\n2,6,5\n3,7\n", "line 3: the row has 3 fields"),
        ("run,tps\n1,5\nPatched\n1,7\n", "line 3: text interrupts"),
        ("run,tps\n1,5\n2,oops\n3,7\n", "line 3, column tps"),
    ],
)
def test_refusals(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_among_mixed_units_a_comma_is_not_guessed(tmp_path):
    (tmp_path / "times").write_text("980 ms\n1,020 ms\n1.1 s\n")
    with pytest.raises(InputError, match=r'line 2: "," in 1,020 could mark either'):
        read_runs(tmp_path / "times")
    (tmp_path / "times").write_text("980,5 ms\n1,1 s\n")
    seconds = [run.seconds for run in read_runs(tmp_path / "times").runs]
    assert seconds == pytest.approx([0.9805, 1.1])


def test_folders_are_read_in_natural_order(tmp_path):
    for number in (10, 2, 1):
        (tmp_path / f"run{number}.txt").write_text(summary(f"200{number}.5", processed="200000"))
    (tmp_path / "notes.txt").write_text("The fan was loud.\n")
    runs = read_runs(tmp_path)
    assert [run.tps for run in runs.runs] == [2001.5, 2002.5, 20010.5]
    assert ["notes.txt" in warning for warning in runs.warnings] == [True]
    with pytest.raises(InputError, match=r"notes\.txt"):
        read_runs(sorted(tmp_path.iterdir()))


def test_a_file_counts_once_by_whatever_path_it_is_reached(tmp_path):
    for number in (1, 2):
        (tmp_path / f"run{number}.txt").write_text(summary(f"200{number}.5", processed="200000"))
    (tmp_path / "the_latest.txt").symlink_to("run2.txt")
    runs = read_runs([tmp_path, f"{tmp_path}/./run1.txt"])
    assert [run.tps for run in runs.runs] == [2001.5, 2002.5]
    assert ["named before" in warning for warning in runs.warnings] == [True, True]


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="no file in the folder holds runs"):
        read_runs(tmp_path)


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(summary().encode("utf-16"))))
    runs = read_runs("-")
    assert (runs.name, runs.runs[0].tps) == ("standard input", 2000.123456)


def test_numbers_in_memory():
    runs = read_runs((1.234, 1e-7, float("nan")), name="base")
    assert [run.value for run in runs.runs] == [1.234, 1e-7, None]
    assert runs.warnings[0].startswith("base, item 3")


@pytest.mark.parametrize("source", [[], [1, -2], [1, "x"], [[1, 2]], [True], None, b"12", {}])
def test_bad_values_in_memory(source):
    with pytest.raises(InputError, match=r"^base: "):
        read_runs(source, name="base")


def test_pandas_and_numpy():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"clients": [8, 16], "tps": [1.234, 1600]}, index=[7, 3])
    for table in (frame, frame.set_index("clients")):
        runs = read_runs(table).runs
        assert [(run.clients, run.tps, run.label) for run in runs] == [
            (8, 1.234, None),
            (16, 1600, None),
        ]
    assert [run.tps for run in read_runs(frame["tps"]).runs] == [1.234, 1600]
    assert [run.value for run in read_runs(frame["clients"].to_numpy()).runs] == [8, 16]
