"""What PostgreSQL's parser makes of an export's texts, whole or not."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pgstatsim.readers.exports import statements


def describe(query):
    return statements.describe(query, question_marks=False)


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
    assert statements.describe("SELECT a FROM t LIMIT ?", question_marks=True).constants == 1


def test_a_statement_prepared_in_sql_is_planned_and_not_parsed_again():
    statement = describe("PREPARE p AS SELECT a FROM t")
    assert (statement.is_utility, statement.is_prepared) == (False, True)


def test_a_cut_list_is_still_a_list():
    statement = describe("SELECT a FROM t WHERE (b > 0 AND id IN ($1, $2, $3, $")
    assert (statement.family, statement.listed_constants) == ("in_lists", 3)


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
    assert not statement.is_utility
    assert 0 < statement.nodes < 40
