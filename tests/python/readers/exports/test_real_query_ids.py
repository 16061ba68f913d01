"""Which statements share an entry, and which are normalized: our rules against a real server's."""

import pytest

from exports import VERSIONS, described
from real_postgres import find_bindir, find_bindir_of_18, throwaway_server

SETUP = """
CREATE TABLE t (a int, b int); CREATE TABLE v (a int); CREATE TABLE w (a int);
CREATE SCHEMA s1; CREATE SCHEMA s2; CREATE TABLE s1.u (a int); CREATE TABLE s2.u (a int);
CREATE PROCEDURE p(x int) LANGUAGE plpgsql AS 'BEGIN END';
"""

#: A statement, and two things that may stand in its gap.
PAIRS = [
    ("SELECT a FROM t WHERE a IN (1, 2{})", "", ", 3"),
    ("SELECT a FROM t WHERE a NOT IN (1::int, 2::int{})", "", ", 3::int"),
    ("SELECT a FROM t WHERE a IN (1{})", "", ", 2"),
    ("SELECT a FROM t WHERE a IN (1 + 1, 2{})", "", ", 3"),
    ("SELECT a FROM t WHERE a = ANY (ARRAY[1, 2{}])", "", ", 3"),
    ("SELECT a FROM t WHERE (a, b) IN ((1, 2), (3, 4){})", "", ", (5, 6)"),
    ("INSERT INTO t VALUES (1, 2), (3, 4){}", "", ", (5, 6)"),
    ("SELECT {0}.u.a FROM {0}.u", "s1", "s2"),
    ("INSERT INTO {}.u VALUES (1)", "s1", "s2"),
    ("SELECT x.a FROM {} x", "v", "w"),
    ("SELECT a FROM {}", "v", "w"),
    ("LOCK {}.u", "s1", "s2"),
    ("SAVEPOINT {}", "a", "b"),
    ("SET LOCAL app.x = {}", "1", "2"),
    ("SET search_path TO {}", "a", "b, c"),
    ("SET TRANSACTION READ {}", "ONLY", "WRITE"),
    ("CALL p({})", "1", "2"),
    ("DO 'BEGIN PERFORM {}; END'", "1", "2"),
    ("/* {} */ CHECKPOINT", "a", "b"),
    ("EXPLAIN SELECT {}", "1", "2"),
    ("DECLARE c CURSOR FOR SELECT {}", "1", "2"),
    ("DECLARE {} CURSOR FOR SELECT 1", "c", "d"),
    ("CREATE TEMP TABLE z AS SELECT {}", "1", "2"),
    ("SELECT {} INTO TEMP z", "1", "2"),
    ("CREATE TEMP VIEW z AS SELECT {}", "1", "2"),
    ("COPY (SELECT {}) TO STDOUT", "1", "2"),
    ("NOTIFY c, '{}'", "a", "b"),
]


@pytest.fixture(scope="module", params=[find_bindir, find_bindir_of_18])
def server(request):
    if request.param() is None:
        pytest.skip("there is no PostgreSQL 18; name its folder in PGSTATSIM_TEST_BINDIR_18")
    with throwaway_server({}, request.param()) as running:
        running.sql(SETUP)
        yield running


@pytest.mark.parametrize(("template", "one", "other"), PAIRS)
def test_two_statements(server, template, one, other):
    queries = [template.format(gap) for gap in (one, other)]
    server.sql("SELECT pg_stat_statements_reset()")
    for query in queries:
        server.sql(f"BEGIN; {query}; ROLLBACK")
    real = server.sql(
        "SELECT count(*) = 1, bool_or(query LIKE '%$1%') FROM pg_stat_statements "
        "WHERE query !~* '^(BEGIN|ROLLBACK|SELECT pg_stat)'"
    )
    version = int(server.major_version)
    first, second = (described(query)[0] for query in queries)
    ids = [
        dict(zip(VERSIONS, statement.ids, strict=True)).get(version)
        for statement in (first, second)
    ]
    shares_an_entry = bool(ids[0]) and ids[0] == ids[1]
    is_normalized = first.noted_from_version <= version
    assert [shares_an_entry, is_normalized] == [cell == "t" for cell in real.split("|")]


def test_version_19_merges_the_counts_of_fetch():
    """By its development code; there is no server to ask."""
    one, other = (described(f"FETCH {count} c")[0].ids for count in (5, 6))
    assert [a == b for a, b in zip(one, other, strict=True)] == [False, False, False, True]
