import pytest

from pgstatsim.readers.exports.statements import has_constants, is_utility


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("select 1", False),
        ("((VALUES ($1)))", False),
        ("TABLE t", False),
        ("/* a /* nested */ SET */ -- BEGIN\n (WITH x AS (SELECT) TABLE x)", False),
        ("\\n  -- escaped by COPY\\nMERGE INTO t", False),
        ("/* cut off", False),
        ("/* SELECT */ COMMIT", True),
        ("EXPLAIN SELECT 1", True),
        ("CALL update_all()", True),
    ],
)
def test_is_utility(query, expected):
    assert is_utility(query) is expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT $1", True),
        ("SELECT ?", True),
        ("SELECT /* it's */ a -- $$\n FROM t LIMIT $12", True),
        ("SELECT $a$ x $a$, $1", True),
        ("DO $$1$$", False),
        ("CREATE FUNCTION f(int) AS $body$ SELECT $$ $1 $body$", False),
        ("SELECT a$1, \"$2\", '$3?', E'\\' $4' /* $5 */ -- $6?", False),
    ],
)
def test_has_constants(query, expected):
    assert has_constants(query, question_marks=True) is expected
