"""The families of an export's entries."""

import csv
import io

import pytest

from pgstatsim import _core
from pgstatsim.readers.exports.export import read_export
from text_files import text_file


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
        (
            "in_lists",
            [f"SELECT FROM t WHERE (a, b) IN (($1, $2){', ($3, $4)' * n})" for n in (1, 2)],
        ),
        ("calls", ["CALL p(1)", "CALL p('x')"]),
        ("comments", [f"/* trace={trace} */ COMMIT" for trace in range(3)]),
        ("schemas", [f"SELECT a FROM tenant_{name}.t" for name in "abc"]),
    ],
)
def test_a_family_is_found_and_its_rewrite_leaves_one_query(family, queries):
    export = export_of(queries)
    assert {_core.FAMILIES[code].name for code in export.statements.families} == {family}
    assert len({one.skeleton for one in export.statements}) == 1


def test_families_that_only_other_rows_reveal():
    queries = [
        "DROP TABLE t_7",
        "CREATE TEMP TABLE t_1 (a int)",
        "SELECT a FROM t_2",
        "DROP TABLE u",
    ]
    export = export_of([*queries, *["SELECT 1"] * 3], users=range(7))
    assert [_core.FAMILIES[code].name for code in export.statements.families] == [
        *["temporary_tables"] * 3,
        "other_utilities",
        *["roles"] * 3,
    ]


def test_lists_that_version_18_has_merged_are_no_family():
    (code,) = export_of(["SELECT a FROM t WHERE id IN ($1 /*, ... */)"]).statements.families
    assert _core.FAMILIES[code].name == "other_queries"
