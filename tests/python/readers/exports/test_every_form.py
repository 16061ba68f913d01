"""One export gives one workload, however it was saved."""

import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import pgstatsim
from export_forms import CALLS, COLUMNS, FORMS, TIME, aligned, changed, delimited, earlier
from exports import write_info
from pgstatsim.readers.exports.export import read_export

TEXTS = (
    "SELECT a || $1, count(*)\nFROM t{} WHERE b < $2 GROUP BY 1",
    'UPDATE "Stock{}" SET note = $1 WHERE id IN ($2, $3, $4)',
    "INSERT INTO größe_{} VALUES ($1, $2), ($3, $4)",
    "SET app.tenant = '{}'",
    "DO $$ BEGIN PERFORM {}; END $$",
)
ENTRIES = st.lists(
    st.tuples(st.sampled_from(TEXTS), st.integers(4, 10**10), st.integers(1, 10**9), st.booleans()),
    min_size=6,
    max_size=12,
)


def rows_of(entries):
    return [
        (10, 5, "t" if is_top or not at else "f", 2**62 + at, text.format(at), calls, us / 8, calls)
        for at, (text, calls, us, is_top) in enumerate(entries)
    ]


ROWS = rows_of([(TEXTS[at % 2], 1000 * (at % 5 + 1) + at, 80, True) for at in range(13)])


def workload_of(path):
    export = read_export(path)
    statements = export.statements
    return (
        [*export.calls, *export.text_bytes, *export.identities, *export.counters["rows"]],
        [*statements.are_utilities, *export.is_toplevel, *statements.families],
        [(one.command, one.nodes, one.constants, one.skeleton) for one in statements],
        pytest.approx(list(export.total_time_ms), rel=1e-12),
    )


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    entries=ENTRIES,
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_every_form_gives_the_same_workload(tmp_path, entries, encoding, line_end, pack):
    rows, path = rows_of(entries), tmp_path / "export"
    path.write_text(delimited(rows), encoding="utf-8")
    *expected, _ = workload_of(path)
    assert expected[0][: len(rows)] == [row[CALLS] for row in rows]
    for name, write in FORMS.items():
        path.write_bytes(pack(write(rows).replace("\n", line_end).encode(encoding)))
        assert workload_of(path) == (*expected, [row[TIME] for row in rows]), name


def test_and_so_the_same_prediction(tmp_path):
    losses = set()
    for write in FORMS.values():
        (tmp_path / "export").write_text(write(ROWS), encoding="utf-8")
        answer = pgstatsim.predict(workload=tmp_path / "export", model="analytic")
        losses.add(round(answer.loss_pct, 9))
    assert len(losses) == 1


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "export").write_text(text, encoding="utf-8")
        return pgstatsim.read(tmp_path / "export").to_dict()

    return read_text


def test_appended_snapshots_are_counted_and_named(read):
    found = read(FORMS["appended rows"](ROWS))
    assert (found["entries"], found["snapshots"]) == (13, 3)
    assert "3 snapshots, and the last is read" in found["warnings"][0]


def test_so_are_snapshots_of_few_columns_in_any_order(read):
    rows = [row[4:7] for row in (*earlier(ROWS), *reversed(ROWS))]
    found = read(delimited(rows, columns=COLUMNS[4:7]))
    assert (found["calls"], found["snapshots"]) == (sum(row[CALLS] for row in ROWS), 2)


def test_entries_come_and_go_between_snapshots(read):
    assert read(delimited([*earlier(ROWS[:9]), *ROWS[4:]]))["entries"] == 9


def test_falling_counts_are_pointed_out(read):
    assert "counts fall" in read(delimited([*ROWS, *earlier(ROWS)]))["warnings"][0]


@pytest.mark.parametrize(
    "order", [lambda _: 0, lambda row: -row[2], lambda row: row[0]], ids=range(3)
)
def test_two_tenants_without_their_roles_are_no_snapshots(read, order):
    other = [(*row[:CALLS], 2500 + 3 * row[CALLS] % 7, *row[TIME:]) for row in ROWS]
    rows = sorted((row[3:7] for row in (*ROWS, *other)), key=order)
    found = read(delimited(rows, columns=COLUMNS[3:7]))
    assert (found["entries"], found["warnings"]) == (26, [])


def test_nor_are_a_few_texts_that_recur_unevenly(read):
    assert read("query,calls\nBEGIN,1\nBEGIN,1\nEND,1\nEND,1\nBEGIN,2\n")["entries"] == 5


def test_rows_that_a_join_has_doubled_count_once(read):
    found = read(delimited([row for row in ROWS for _ in range(2)]))
    assert (found["entries"], found["snapshots"]) == (13, 1)
    assert "each entry counts once" in found["warnings"][0]


def test_one_file_can_be_both_snapshots(tmp_path):
    view, info = tmp_path / "view.csv", write_info(tmp_path / "info.csv", 0, 60)
    view.write_text(FORMS["appended files"](ROWS), encoding="utf-8")
    info.write_text(info.read_text() + write_info(tmp_path / "later.csv", 0, 160).read_text())
    assert pgstatsim.read(info).contents["window_s"] == 160
    advice = pgstatsim.advise(
        workload=view, earlier_workload=view, info=info, earlier_info=info, model="analytic"
    )
    calls = sum(row[CALLS] - row[CALLS] // 2 for row in ROWS)
    assert advice.periods[1].statements_per_s == pytest.approx(calls / 100)


@pytest.mark.parametrize(
    ("heading", "cell", "time_ms"),
    [
        ("total_exec_time", "1 day 02:00:00.5", 93_600_500),
        ("exec_time,prop_exec_time", "00:00:01.25,9%", 1250),
        ("Total Execution Time", "2h 5m", 7_500_000),
        ("total_minutes", "1.5", 90_000),
        ("Total time (s)", "2", 2000),
        ("mean", "250 µs", 1),
        ("total,avg", "0.01,3", 12),
        ("total", "7", None),
    ],
)
def test_a_time_may_have_any_unit(read, heading, cell, time_ms):
    assert read(f"qry,ncalls,{heading}\nBEGIN,4,{cell}\n")["total_time_ms"] == time_ms


@pytest.mark.parametrize("cross", "|+")
def test_a_wrapped_query_and_a_row_of_totals(read, cross):
    found = read(f"Query | Num Calls\n--{cross}--\nSELECT a | 3\nFROM t |\nBEGIN | 4\nTotal | 7\n")
    assert (found["entries"], found["mean_text_bytes"]) == (2, 10)


def test_very_many_rows_in_a_wrapper_are_streamed(read):
    rows = ",".join(['{"calls": 2, "plan": {"cost": 1}}'] * 2500)
    assert read(f'{{"total": {{"calls": 9}}, "rows": [{rows}]}}')["calls"] == 5000


RESET = (10, 5, "t", 1, "SELECT pg_stat_statements_reset()", 1, 0.1, 1)
ONCE = (10, 5, "t", 2, "SELECT version()", 1, 0.1, 1)
ASKED = "shop=# SELECT *\nshop-# FROM pg_stat_statements {};\n"


@pytest.mark.parametrize(
    ("text", "is_selection"),
    [
        (delimited([*ROWS[:2], ONCE]), True),
        (delimited([*ROWS[:2], RESET]), False),
        (delimited(ROWS), False),
        (delimited(changed(ROWS, calls=lambda calls: calls % 7 + 1)), True),
        (delimited(sorted(changed(ROWS), key=lambda row: -row[CALLS])), True),
        (ASKED.format("WHERE query LIKE '%t%'") + aligned(ROWS), True),
        (ASKED.format("LIMIT 13") + aligned(ROWS), True),
        (ASKED.format("LIMIT 50") + aligned(ROWS), False),
        (FORMS["two lists that overlap"](ROWS), True),
    ],
    ids=range(9),
)
def test_a_selection_gets_no_all_clear(tmp_path, text, is_selection):
    (tmp_path / "export").write_text(text, encoding="utf-8")
    advice = pgstatsim.advise(workload=tmp_path / "export", model="analytic", rate=100)
    assert advice.diagnosis == ("unknown" if is_selection else "not_this_module")
