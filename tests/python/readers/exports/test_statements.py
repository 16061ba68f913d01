"""What PostgreSQL's parser makes of an export's texts, whole or not."""

import ctypes
import multiprocessing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exports import described
from pgstatsim import _core


def describe(query):
    return described(query)[0]


@pytest.mark.parametrize(
    ("query", "command"),
    [
        ("select 1", "select"),
        ("((VALUES ($1)))", "select"),
        ("/* a /* nested */ SET */ -- BEGIN\n (WITH x AS (SELECT) TABLE x)", "select"),
        ("\\n  -- escaped by COPY\\nMERGE INTO t", "write"),
        ("/* cut off", "select"),
        ("INSERT INTO t (a, b", "write"),
        ("PREPARE p (int) AS UPDATE t SET a = $1", "write"),
        ("/* SELECT */ COMMIT", "transaction_control"),
        ("SAVEPOINT $1", "transaction_control"),
        ("COMMIT PREPARED $1", "transaction_control"),
        ("EXPLAIN SELECT 1", "utility"),
        ("SELECT a INTO u FROM t", "utility"),
        ("CALL update_all()", "utility"),
        ("DO $$ BEGIN cut off", "utility"),
    ],
)
def test_the_command(query, command):
    assert describe(query).command == command


@pytest.mark.parametrize(
    ("query", "nodes", "constants", "tables", "joins"),
    [
        # The statement, four targets with their columns, the table, and a comparison of two.
        ("SELECT a, b, c, d FROM t WHERE id = $1", 13, 1, 1, 0),
        ("SELECT /* " + "long " * 500 + "*/ x.a AS b FROM a_schema.long_name x", 4, 0, 1, 0),
        ("SELECT FROM t WHERE a IN ($1, $2, $3)", 7, 3, 1, 0),
        ("SELECT FROM t JOIN u USING (a), v", 5, 0, 3, 2),
        ('SELECT a$1, "$2" /* $5 */ -- $6', 5, 0, 0, 0),
    ],
)
def test_the_shape(query, nodes, constants, tables, joins):
    shape = describe(query)
    assert (shape.nodes, shape.constants, shape.tables, shape.joins) == (
        nodes,
        constants,
        tables,
        joins,
    )


def test_a_question_mark_is_a_constant_only_in_old_versions():
    query = "SELECT a FROM t WHERE b ? c"
    assert describe(query).constants == 0
    assert described("SELECT a FROM t LIMIT ?", question_marks=True)[0].constants == 1


def test_a_statement_prepared_in_sql_is_planned_and_not_parsed_again():
    statement = describe("PREPARE p AS SELECT a FROM t")
    assert (statement.command, statement.is_prepared) == ("select", True)


@pytest.mark.parametrize(
    "query", ["COMMIT PREPARED $1", "PREPARE TRANSACTION 'cut", "DEALLOCATE $1"]
)
def test_a_name_that_is_hidden_or_cut_leaves_the_family(query):
    assert _core.FAMILIES[described(query).families[0]].name == "prepared_names"


def test_a_cut_list_is_still_a_list():
    rows = described("SELECT a FROM t WHERE (b > 0 AND id IN ($1, $2, $3, $")
    assert (_core.FAMILIES[rows.families[0]].name, rows[0].listed_constants) == ("in_lists", 3)


def test_a_long_list_is_counted_from_its_start():
    query = f"SELECT a FROM t WHERE id IN ({', '.join(f'${at}' for at in range(10_000, 60_000))})"
    assert describe(query).constants == pytest.approx(50_000, rel=0.01)


def test_long_texts_that_differ_only_at_their_ends_keep_their_ids():
    start = f"SELECT {', '.join(['some_column'] * 2000)} FROM "
    one, other = describe(start + "t"), describe(start + "u")
    assert one.skeleton != other.skeleton
    assert not any(a and a == b for a, b in zip(one.ids, other.ids, strict=True))


@pytest.mark.parametrize("step", ["1+", "(", "NOT ", "- "])
def test_the_deepest_nesting_gives_an_answer(step):
    assert describe("SELECT " + step * 100_000 + "1").command == "select"


def test_thousands_of_exports_leave_the_process_its_thread_keys():
    """The parser takes one for each thread that it runs on, and a process has 1,024."""
    assert {describe(f"SELECT c{count} FROM t").nodes for count in range(1500)} == {4}
    assert ctypes.CDLL(None).pthread_key_create(ctypes.byref(ctypes.c_uint()), None) == 0


def count_tables(query):
    return describe(query).tables


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_parses_too():
    assert count_tables("TABLE t") == 1
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_tables, ["SELECT FROM t, u"]).get(timeout=60) == 2


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.data())
def test_any_start_of_a_statement_is_described(data):
    query = data.draw(
        st.sampled_from(
            [
                "SELECT 'é' AS \"né\", CASE WHEN a THEN ARRAY[$1, $2] END FROM s.t /*x*/ LIMIT $3",
                "UPDATE t SET a = E'\\'' || $x$ y $x$ WHERE (a, b) IN (($1, $2), ($3, $4))",
            ]
        )
    )
    statement = describe(query[: data.draw(st.integers(6, len(query)))])
    assert statement.command in {"select", "write"}
    assert 0 < statement.nodes < 40
