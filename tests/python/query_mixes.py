"""Requests of every family, among a hundred recurring selects."""

import random
import uuid

TENANTS = 60
ROLES = 40
COLUMNS = 100

SETUP = f"""
CREATE TABLE wide (id int PRIMARY KEY, {", ".join(f"c{at} int" for at in range(COLUMNS))});
CREATE TABLE pairs (a int, b int);
CREATE PROCEDURE touch(x int) LANGUAGE plpgsql AS 'BEGIN END';
GRANT ALL ON wide TO PUBLIC;
{"".join(f"CREATE SCHEMA t{at}; CREATE TABLE t{at}.own (LIKE wide);" for at in range(TENANTS))}
{"".join(f"CREATE ROLE r{at};" for at in range(ROLES))}
"""


def _fresh(draw):
    return draw.randrange(10**9)


def _list(draw, element, longest):
    return ", ".join(element for _ in range(draw.randint(2, longest)))


def _savepoint(draw):
    name = f"s{_fresh(draw)}"
    return ["BEGIN", f"SAVEPOINT {name}", f"RELEASE {name}", "COMMIT"]


def _set(draw, times):
    return [f"SET app.request = '{uuid.UUID(int=draw.getrandbits(128))}'"] * times


def _temporary_table(name, selects):
    return [
        f"CREATE TEMP TABLE {name} (a int)",
        f"INSERT INTO {name} VALUES (1)",
        *[f"SELECT a FROM {name}"] * selects,
        f"DROP TABLE {name}",
    ]


def _cursor(draw):
    name = f"c{_fresh(draw)}"
    return [
        f"DECLARE {name} CURSOR WITH HOLD FOR SELECT 1",
        *[f"FETCH 5 {name}"] * 2,
        f"CLOSE {name}",
    ]


def _prepared(draw):
    name = f"p{_fresh(draw)}"
    in_sql = [f"PREPARE {name} AS SELECT id FROM wide", f"EXECUTE {name}"]
    return ["BEGIN", f"PREPARE TRANSACTION '{name}'", f"COMMIT PREPARED '{name}'", *in_sql]


def _uneven_times(draw):
    return 1 + int(draw.expovariate(0.6))


#: By name: the family that most misses belong to, and what one request sends.
MIXES = {
    "in_lists": (
        "in_lists",
        lambda draw: [
            f"SELECT c{draw.randrange(40)} FROM wide WHERE c1 IN ({_list(draw, '1', 80)})"
        ],
    ),
    "row_lists": (
        "in_lists",
        lambda draw: [
            f"SELECT c{draw.randrange(100)} FROM wide WHERE (c1,c2) IN ({_list(draw, '(1,2)', 26)})"
        ],
    ),
    "multi_row_values": (
        "multi_row_values",
        lambda draw: [
            (
                f"INSERT INTO t{draw.randrange(TENANTS)}.own (c1) SELECT * FROM "
                f"(VALUES {_list(draw, '(1)', 50)}) v WHERE false"
            )
        ],
    ),
    "savepoints": ("savepoints", _savepoint),
    "request_ids": ("set", lambda draw: _set(draw, draw.randint(1, 4))),
    "uneven_request_ids": ("set", lambda draw: _set(draw, _uneven_times(draw))),
    "tenant_ids": ("set", lambda draw: [f"SET app.tenant = {draw.randrange(1200)}"]),
    "do_blocks": ("do_blocks", lambda draw: [f"DO 'DECLARE x int = {_fresh(draw)}; BEGIN END'"]),
    "one_temporary_name": ("temporary_tables", lambda _: _temporary_table("scratch", 3)),
    "temporary_names": ("temporary_tables", lambda draw: _temporary_table(f"t_{_fresh(draw)}", 1)),
    "cursors": ("cursors", _cursor),
    "prepared_names": ("prepared_names", _prepared),
    "schemas": (
        "schemas",
        lambda draw: [f"SELECT c{draw.randrange(50)} FROM t{draw.randrange(TENANTS)}.own"],
    ),
    "roles": (
        "roles",
        lambda draw: [
            f"SET ROLE r{draw.randrange(ROLES)}",
            f"SELECT id, c{draw.randrange(60)} FROM wide",
            "RESET ROLE",
        ],
    ),
    "calls": ("calls", lambda draw: [f"CALL touch({_fresh(draw)})"]),
    "comments": ("comments", lambda draw: ["BEGIN", f"/* trace={_fresh(draw)} */ COMMIT"]),
    "other_queries": (
        "other_queries",
        lambda draw: [f"SELECT {', '.join(f'c{draw.randrange(100)}' for _ in range(4))} FROM wide"],
    ),
    "other_utilities": ("other_utilities", lambda draw: [f"NOTIFY channel, '{_fresh(draw)}'"]),
}


def statements_of(mix, count, seed):
    """Whole requests, of which three in ten are the mix's, until there are `count` statements."""
    draw = random.Random(seed)
    statements = []
    while len(statements) < count:
        recurring = [f"SELECT c{draw.randrange(COLUMNS)} FROM wide WHERE id = 1"]
        statements += MIXES[mix][1](draw) if draw.random() < 0.3 else recurring
    return statements
