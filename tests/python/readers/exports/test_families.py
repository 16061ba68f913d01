"""Families, JSON exports and settings."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pgstatsim
from pgstatsim import _core
from pgstatsim.errors import InputError
from pgstatsim.readers.exports.export import read_export
from pgstatsim.readers.host.settings import read_settings
from pgstatsim.readers.text.file import TextFile


def text_file(content, piece_chars=1 << 16):
    # The first piece tells the kind, and is never short.
    rest = (content[at : at + piece_chars] for at in range(40, len(content), piece_chars))
    return TextFile("file", iter([content[:40] + next(rest, ""), *rest]))


def export_of(queries, users=None):
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(("userid", "query", "calls"))
    writer.writerows(
        (user, query, 1) for user, query in zip(users or [1] * 99, queries, strict=False)
    )
    return read_export(text_file(text.getvalue().replace("\r", "")))


@pytest.mark.parametrize(
    ("family", "queries"),
    [
        (
            "in_lists",
            ["SELECT a FROM t WHERE id IN ($1, $2)", "SELECT a FROM t WHERE id in ($1,$2,$3)"],
        ),
        (
            "multi_row_values",
            [
                "INSERT INTO t VALUES ($1, now()), ($2, now())",
                "INSERT INTO t VALUES ($1,$2),($3,$4),($5,$6)",
            ],
        ),
        ("savepoints", ['SAVEPOINT "s1_x1"', "/* app */ savepoint other"]),
        ("set", ["SET application_name = 'a'", "SET application_name = 'b'"]),
        ("do_blocks", ["DO $$ BEGIN PERFORM 1; END $$", "DO $$ BEGIN PERFORM 22; END $$"]),
        ("cursors", ["FETCH 10 FROM c_1", "FETCH 10 FROM c_2"]),
        ("prepared_names", ["DEALLOCATE pdo_stmt_01", "DEALLOCATE pdo_stmt_02"]),
        ("schemas", [f"SELECT a FROM tenant_{name}.t" for name in "abc"]),
    ],
)
def test_a_family_is_found_and_its_rewrite_leaves_one_query(family, queries):
    export = export_of(queries)
    assert {_core.FAMILIES[code].name for code in export.families} == {family}
    assert len(set(export.skeletons)) == 1


def test_families_that_only_other_rows_reveal():
    queries = [
        "DROP TABLE t_7",
        "CREATE TEMP TABLE t_1 (a int)",
        "SELECT a FROM t_2",
        "DROP TABLE u",
    ]
    export = export_of([*queries, *["SELECT 1"] * 3], users=range(7))
    assert [_core.FAMILIES[code].name for code in export.families] == [
        *["temporary_tables"] * 3,
        "other_utilities",
        *["roles"] * 3,
    ]


def test_lists_that_version_18_has_merged_are_no_family():
    (code,) = export_of(["SELECT a FROM t WHERE id IN ($1 /*, ... */)"]).families
    assert _core.FAMILIES[code].name == "other_queries"


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    rows=st.lists(
        st.tuples(st.text('{}[]",\\\n aé'), st.integers(0, 2**53)), min_size=1, max_size=6
    ),
    form=st.sampled_from(["list", "indented", "lines", "wrapped", "psql"]),
    piece_chars=st.integers(1, 300),
)
def test_json_in_any_form_and_cut_anywhere(rows, form, piece_chars):
    records = [{"calls": calls, "query": f"S{query}S"} for query, calls in rows]
    content = {
        "list": json.dumps(records),
        "indented": json.dumps(records, indent=1),
        "lines": "\n".join(map(json.dumps, records)),
        "wrapped": json.dumps({"meta": {"a": "}"}, "rows": records}),
        "psql": f" json_agg\n----------\n {json.dumps(records)}\n(1 row)\n",
    }[form]
    export = read_export(text_file(content, piece_chars))
    assert list(export.calls) == [calls for _, calls in rows]
    assert list(export.text_bytes) == [len(query.encode()) + 2 for query, _ in rows]


@pytest.mark.parametrize("cut", [1, 2, 8])
def test_json_that_is_cut_short_is_refused(cut):
    with pytest.raises(InputError, match="cut short"):
        read_export(text_file(json.dumps([{"calls": 1}, {"calls": 2, "query": "SELECT"}])[:-cut]))


EXPECTED = {"max": "10000", "track_utility": "off", "work_mem_kb": "65536"}


@pytest.mark.parametrize(
    "content",
    [
        (
            "#pg_stat_statements.max = 1\npg_stat_statements.max = 2000\n"
            "Work_Mem '64MB' # name, setting\n"
            "pg_stat_statements.track_utility=f\nlog_line_prefix = '%m # ''x'''\n"
            "pg_stat_statements.max = '10000'\n"
        ),
        (
            'name,setting,unit\npg_stat_statements.max,10000,\nsearch_path,"a, b",\n'
            "pg_stat_statements.track_utility,off,\nwork_mem,65536,kB\n"
        ),
        (
            "               name               | setting \n"
            "----------------------------------+---------\n"
            " archive_command                  | \n"
            " pg_stat_statements.max           | 10000\n"
            " pg_stat_statements.track_utility | off\n"
            " work_mem                         | 64MB\n(4 rows)\n"
        ),
    ],
)
def test_settings(content):
    assert read_settings(text_file(content)).parameters == EXPECTED


def test_flags_win_over_settings_and_a_bad_one_names_its_line(cli, tmp_path):
    path = tmp_path / "postgresql.conf"
    path.write_text("primary_conninfo = 'password=hunter2'\npg_stat_statements.max = 500\n")
    assert pgstatsim.predict(settings=path, model="analytic").entries == 500
    assert pgstatsim.predict(settings=path, max=700, model="analytic").entries == 700
    assert cli("inspect", path, "--json").json["parameters"] == {"max": 500}
    path.write_text("\npg_stat_statements.max = 5\n")
    assert "line 2: max must be" in cli("predict", "--settings", path).refusal
