import csv
import io
import textwrap
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pgstatsim.errors import InputError
from pgstatsim.readers.exports import export as export_module
from pgstatsim.readers.exports.export import read_export
from text_files import text_file

QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=150)

QUERY = "SELECT a || $1\n  FROM t"
CSV = f'query,calls,total_exec_time\n"{QUERY}",5000000000,1.5\nBEGIN,7,0.25\n'
ALIGNED = """\
     query      |   calls    | total_exec_time
----------------+------------+-----------------
 SELECT a || $1+| 5000000000 |             1.5
   FROM t       |            |
 BEGIN          |          7 |            0.25
(2 rows)
"""
EXPANDED = """\
-[ RECORD 1 ]---+---------------
query           | SELECT a || $1+
                |   FROM t
calls           | 5000000000
total_exec_time | 1.5
-[ RECORD 2 ]---+---------------
query           | BEGIN
calls           | 7
total_exec_time | 0.25
"""
UNALIGNED = f"query|calls|total_exec_time\n{QUERY}|5000000000|1.5\nBEGIN|7|0.25\n(2 rows)\n"
TEXT_LAST = f"calls|total_time|query\n5000000000|1.5|{QUERY}\n7|0.25|BEGIN\n(2 rows)\n"
SPREADSHEET = (
    f'Top statements;;\n;;\nQuery;Calls;Total Exec Time (ms);\n"{QUERY}";5.000.000.000;1,5;\n'
    ";;\nBEGIN;7;0,25\n"
)
FORMS = [CSV, ALIGNED, EXPANDED, UNALIGNED, TEXT_LAST, SPREADSHEET, CSV.replace(",", "\t")]
ECHO = "shop=# SELECT\n  query, calls, total_exec_time\n  FROM pg_stat_statements ORDER BY\ncalls\n"
OTHER_RESULT = " count | max\n-------+-----\n     3 |   4\n(1 row)\n\n"


def read(content):
    return read_export(text_file(content, "export"))


def assert_is_the_sample(export):
    assert list(export.calls) == [5_000_000_000, 7]
    assert list(export.total_time_ms) == [1.5, 0.25]
    assert list(export.text_bytes) == [len(QUERY), 5]
    assert list(export.statements.are_utilities) == [False, True]
    assert [one.constants for one in export.statements] == [1, 0]
    assert (export.entries, export.total_calls, export.warnings) == (2, 5_000_000_007, ())


@pytest.mark.parametrize("before", ["", ECHO, OTHER_RESULT, "ERROR:  a first attempt\n"])
@pytest.mark.parametrize("after", ["", "Time: 1.250 ms\nshop=# \\q\n"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_values(before, form, after):
    assert_is_the_sample(read(before + form + after))


@pytest.mark.parametrize("form", [ALIGNED, EXPANDED])
def test_pasted_output_may_be_indented_and_have_neighbours(form):
    assert_is_the_sample(read(textwrap.indent(f"{form}\n{OTHER_RESULT}", "    ")))


def test_another_result_may_follow_csv_directly():
    assert_is_the_sample(read(CSV + "dealloc,stats_reset\n3,2025-01-02 03:04:05+00\n"))


def test_a_markdown_table_is_read():
    export = read("| query | calls |\n| --- | ---: |\n| SELECT a || b | 3 |\n| BEGIN | 4 |\n")
    assert (list(export.calls), list(export.text_bytes)) == ([3, 4], [13, 5])


def test_a_plus_that_ends_the_last_column_is_not_a_continuation():
    export = read(" calls |  query\n-------+----------\n     1 | SELECT +\n     2 | BEGIN\n")
    assert list(export.calls) == [1, 2]


def test_a_named_argument_is_not_a_prompt():
    assert list(read("calls|query\n1|SELECT f(\n  a=> $1)\n2|BEGIN\n").calls) == [1, 2]


def test_a_very_long_text_is_measured_in_bytes(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text(f'calls,query\n1,"SELECT {"é" * 300_000}"\n', encoding="utf-8")
    assert list(read_export(path).text_bytes) == [600_007]


def test_calls_alone_are_enough():
    export = read("calls\n3\n0\n")
    assert (export.total_time_ms, export.text_bytes) == (None, None)
    assert (list(export.statements.are_utilities), list(export.is_toplevel)) == (
        [False] * 2,
        [True] * 2,
    )
    assert "no time column" in export.warnings[0]
    assert "no query text" in export.warnings[1]


def test_mean_time_length_and_toplevel_columns():
    export = read("toplevel,calls,mean_time,left,length\nt,4,0.5,VACUUM,90\nf,2,1e-3,SELECT,70\n")
    assert list(export.total_time_ms) == [2.0, 0.002]
    assert list(export.text_bytes) == [90, 70]
    assert (list(export.statements.are_utilities), list(export.is_toplevel)) == (
        [True, False],
        [True, False],
    )


def test_shortened_texts_give_no_lengths():
    export = read("short_query,calls,total_time\nVACUUM,1,2\n")
    assert export.text_bytes is None
    assert "shortened" in export.warnings[0]


def test_hidden_texts_take_the_mean_length_of_the_visible():
    hidden = "query,calls,total_time\n<insufficient privilege>,1,1\n"
    assert read(hidden).text_bytes is None
    export = read(hidden + "BEGIN,1,1\nANALYZE,1,1\n")
    assert (list(export.text_bytes), export.statements.are_utilities[0]) == ([6, 5, 7], False)
    assert export.warnings[0].startswith("1 of 3 rows of export show <insufficient privilege>")


@pytest.mark.parametrize(("column", "expected"), [("total_time", True), ("total_exec_time", False)])
def test_a_question_mark_is_a_placeholder_only_in_old_versions(column, expected):
    assert (
        read(f"query,calls,{column}\nSELECT a FROM t WHERE b = ?,1,1\n").statements[0].constants
        == expected
    )


def test_a_footer_that_disagrees_is_a_warning():
    assert "footer says 9" in read(ALIGNED.replace("(2 rows)", "(9 lignes)")).warnings[0]


@pytest.mark.parametrize(
    ("rows", "calls", "times_ms"),
    [
        ("1,234;1,234\n2;0.5", [1234, 2], [1234, 0.5]),
        ("1.234;1,234\n2;0,5", [1234, 2], [1.234, 0.5]),
        ("1 234;1.234\n2.0;3", [1234, 2], [1.234, 3]),
        ("2.5E+3;1,234.5", [2500], [1234.5]),
    ],
)
def test_other_numbers_tell_which_mark_is_decimal(rows, calls, times_ms):
    export = read(f"calls;total_time\n{rows}\n")
    assert (list(export.calls), list(export.total_time_ms)) == (calls, times_ms)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('ERROR:  column "total_time" does not exist\n', 'line 1: psql.*"total_time" does not'),
        ('psql:q.sql:1: ERROR:  syntax error at or near "secret"\n', "psql's error message"),
        (CSV + "FATAL:  terminating connection\n", "line 5: psql's error message"),
        ("name,age\nsecret,3\n", "not an export"),
        ("funcname,calls,total_time\nsecret,3,1\n", "pg_stat_user_functions"),
        ("query,calls\n", "no rows"),
        (CSV + CSV, "it repeats its entries.*save it in a file"),
        (ALIGNED + "\n calls | x\n-------+---\n 1 | 2\n", "line 9: a second table.*lacks columns"),
        ("calls\n1\ncalls\n2\n", "line 3: a second table"),
        (CSV + "SELECT secret,3", "line 5: the last row is cut short"),
        (CSV + '"SELECT secret\n', "line 5: the last row is cut short"),
        (ALIGNED.partition("   FROM")[0], "line 3: the last row is cut short"),
        (ALIGNED.partition("5\n(2")[0], "line 5: the last row is cut short"),
        (EXPANDED.rpartition("total")[0], "line 6: the last row is cut short"),
        (UNALIGNED.partition("|0.25")[0], "line 4: the last row is cut short"),
        ("query,calls\nSELECT secret, b,1\n", "line 2: the row has 3 fields where the table has 2"),
        ("query,calls\nsecret\nBEGIN,1\n", "line 2: the row has 1 fields"),
        ("calls\n1\n-2\n", "line 3, column calls: found -2"),
        ("calls\n1.5\n", "found 1.5 where a whole number"),
        ("calls\nSELECT secret\n", "found text"),
        ("calls,rows\n#N/A,1\n", "found text"),
        ("calls,total_time\n1,NaN\n", "column total_time: found NaN"),
        ("calls,total_time\n1,1e999\n", "found 1e999 where a finite number"),
        ("calls,total_time\n1,\n", "found an empty cell"),
        ("calls;total_time\n1;1,234\n", "either decimals or thousands"),
        ("calls,toplevel\n1,secret\n", "column toplevel"),
    ],
)
def test_refusals_name_place_and_cause_but_no_query(content, message):
    with pytest.raises(InputError, match=f"^export.*{message}") as refusal:
        read(content)
    assert "secret" not in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(export_module, "MAX_ENTRIES", 2)
    assert read("calls\n1\n2\n").entries == 2
    with pytest.raises(InputError, match="line 4: there are more than 2 rows"):
        read("calls\n1\n2\n3\n")


@QUICK
@given(
    rows=st.lists(
        st.tuples(
            st.text("ab1é \n\t,;|\"'+-", max_size=12).map("SELECT {}x".format),
            st.integers(0, 2**53),
            st.floats(0, 1e15),
        ),
        min_size=1,
        max_size=5,
        unique_by=lambda row: row[0],
    ),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_csv_reads_back_as_written(rows, separator, quoting):
    content = io.StringIO()
    writer = csv.writer(content, delimiter=separator, quoting=quoting, lineterminator="\n")
    writer.writerows([("query", "calls", "total_time"), *rows])
    export = read(content.getvalue())
    assert list(zip(export.text_bytes, export.calls, export.total_time_ms, strict=True)) == [
        (len(query.encode()), calls, time_ms) for query, calls, time_ms in rows
    ]


@QUICK
@given(
    form=st.sampled_from(FORMS),
    start=st.integers(0, 250),
    removed=st.integers(0, 250),
    inserted=st.text('|+-,"\n 1.e', max_size=4),
)
def test_damaged_files_are_read_or_refused_but_never_crash(form, start, removed, inserted):
    with suppress(InputError):
        export = read(form[:start] + inserted + form[start + removed :])
        assert len(export.statements.are_utilities) == len(export.is_toplevel) == export.entries
