"""The synthetic workloads of `predict` as pgbench scripts.

A query selects four of a table's hundred columns. That gives a hundred million query ids of equal
cost, and a comment sets the text's length. Further columns, joins and a list are the same in all.
"""

from __future__ import annotations

from dataclasses import replace

from pgstatsim.errors import InputError
from pgstatsim.live.key_mix import KeyMix
from pgstatsim.live.load import Load, Script
from pgstatsim.scenarios.scenario import Scenario, value_or_default

_COLUMNS = 100
_PICKS = "abcd"
_ALL_KEYS = _COLUMNS ** len(_PICKS)
_ROWS = 1000
_MOST_TEXT_BYTES = 1_000_000
_STEPS = 1 << 52
# Outside the simple protocol variables become parameters, so every query must be spelt out.
_MOST_SCRIPTS = 128
_MOST_SPELT_OUT_KEYS = 128 * _MOST_SCRIPTS
_MOST_SPELT_OUT_BYTES = 100_000_000
# A connection has prepared nearly all its statements after sending so many for each.
_SENDS_TO_PREPARE = 4


def _used_columns(scenario: Scenario) -> int:
    """Fewer queries than columns pick only the first ones."""
    if scenario.keys() & {"own_statements", "distinct_ratio", "workload"}:
        return _COLUMNS
    counts = (
        value_or_default(scenario, name) for name in ("shapes", "columns", "nested_statements")
    )
    return min(int(max(counts)), _COLUMNS)


class _Queries:
    def __init__(self, scenario: Scenario) -> None:
        self.text_bytes = int(value_or_default(scenario, "text_bytes"))
        self.nested = int(value_or_default(scenario, "nested_statements"))
        self.has_constants = not scenario.get("no_constants")
        if self.text_bytes > _MOST_TEXT_BYTES:
            raise InputError(f"text_bytes can be measured up to {_MOST_TEXT_BYTES:,}")
        self._further_columns = self._joins = self._list = ""
        self._aggregated_rows = int(value_or_default(scenario, "aggregated_rows"))
        self._table_columns = _used_columns(scenario)
        plain_bytes = self._unpadded_bytes()
        self._add_shape(scenario)
        self.shortest_bytes = self._unpadded_bytes()
        if "text_bytes" not in scenario:
            self.text_bytes += self.shortest_bytes - plain_bytes
        spare = self.text_bytes - self.shortest_bytes
        self._padding = f"/*{'x' * (spare - 4)}*/" if spare >= 4 else " " * spare

    def _add_shape(self, scenario: Scenario) -> None:
        further = range(int(value_or_default(scenario, "columns")) - len(_PICKS))
        self._further_columns = "".join(f",c{_COLUMNS + at % _COLUMNS}" for at in further)
        if self._aggregated_rows:
            self._further_columns += f",(SELECT sum(k) FROM narrow WHERE n<{self._aggregated_rows})"
        self._joins = "".join(
            f" JOIN narrow t{at + 1} ON t{at + 1}.n=" + (f"t{at}.k" if at else f"c{_COLUMNS}")
            for at in range(int(value_or_default(scenario, "joins")))
        )
        if length := int(scenario.get("list_length", 0)):
            if not self.has_constants:
                raise InputError("a list is made of constants; leave no_constants out")
            self._list = f" AND c{_COLUMNS} IN ({', '.join(map(str, range(length)))})"

    def _unpadded_bytes(self) -> int:
        return len(self._unpadded(["100"] * len(_PICKS), "$1", ""))

    def of_key(self, key: int) -> str:
        columns = [str(_COLUMNS + key // _COLUMNS**at % _COLUMNS) for at in range(len(_PICKS))]
        return self._unpadded(columns, ":id", self._padding) + ";"

    def of_variable(self, key_expression: str) -> list[str]:
        picks = [
            f"\\set {name} {_COLUMNS} + :k / {_COLUMNS**at} % {_COLUMNS}"
            for at, name in enumerate(_PICKS)
        ]
        query = self._unpadded([f":{name}" for name in _PICKS], ":id", self._padding)
        return [f"\\set k {key_expression}", *picks, f"{query};"]

    def setup_sql(self) -> str:
        columns = ", ".join(f"0 AS c{_COLUMNS + index}" for index in range(self._table_columns))
        nested = "".join(f"PERFORM c{_COLUMNS + at} FROM one; " for at in range(self.nested))
        return (
            f"CREATE TABLE wide AS SELECT id, {columns} FROM generate_series(1, {_ROWS}) id;\n"
            "ALTER TABLE wide ADD PRIMARY KEY (id);\n"
            "CREATE TABLE one AS SELECT * FROM wide LIMIT 1;\n"
            "CREATE TABLE narrow AS SELECT n, n AS k "
            f"FROM generate_series(0, {max(_ROWS, self._aggregated_rows)}) n;\n"
            "ALTER TABLE narrow ADD PRIMARY KEY (n);\n"
            "CREATE FUNCTION nest() RETURNS int LANGUAGE plpgsql\n"
            f"  AS $$ BEGIN {nested}RETURN 0; END $$;\n"
            "VACUUM ANALYZE wide;\nVACUUM ANALYZE one;\nVACUUM ANALYZE narrow;\n"
        )

    def _unpadded(self, columns: list[str], row: str, padding: str) -> str:
        targets = ",".join([*(f"c{column}" for column in columns), *["nest()"][: self.nested]])
        source = f"one{self._joins}"
        if self.has_constants:
            source = f"wide{self._joins} WHERE id={row}{self._list}"
        return f"SELECT {padding}{targets}{self._further_columns} FROM {source}"


def synthetic_load(scenario: Scenario, clients: int) -> Load:
    """The scenario of the result says what the scripts really send."""
    queries = _Queries(scenario)
    protocol = str(value_or_default(scenario, "protocol"))
    pipeline = int(value_or_default(scenario, "pipeline"))
    if pipeline > 1 and protocol == "simple":
        raise InputError("pgbench can send a pipeline only with protocol extended or prepared")
    load = Load(
        scenario=scenario, setup_sql=queries.setup_sql(), protocol=protocol, pipeline=pipeline
    )
    if queries.text_bytes < queries.shortest_bytes:
        load = load.changed(
            f"the shortest query has {queries.shortest_bytes} bytes, so text_bytes is that",
            text_bytes=queries.shortest_bytes,
        )
    if "own_statements" in scenario:
        return _own_statements(load, queries, clients)
    mix = _key_mix(scenario)
    filler = Script("fill", "\n".join([_ROW, "\\set n :n - 1", *queries.of_variable(":n")]))
    if protocol == "simple":
        lines = [_ROW, _draw(0, 1), *queries.of_variable(mix.key_expression())]
        scripts = (Script("workload", "\n".join(lines)),)
        return replace(load, scripts=scripts, filler=filler, keys=mix.keys)

    load, mix = _within_spelling_limits(load, mix, queries)
    per_script = -(-mix.keys // _MOST_SCRIPTS)
    ranges = [range(mix.keys)[at : at + per_script] for at in range(0, mix.keys, per_script)]
    spelt_out = [_spelt_out(mix, queries, keys, pipeline) for keys in ranges]
    return replace(
        load,
        scripts=tuple(script for script in spelt_out if script.weight),
        keys=mix.keys,
        warm_up_transactions=_SENDS_TO_PREPARE * mix.keys * clients * (protocol == "prepared"),
    )


def distinct_script(scenario: Scenario) -> tuple[Script, str]:
    """Only the queries from outside the recurring set, and their tables, to go with a built-in."""
    queries = _Queries(scenario)
    pool = min(int(scenario.get("distinct_pool", _ALL_KEYS)), _ALL_KEYS)
    lines = [_ROW, *queries.of_variable(f"random(0, {pool - 1})")]
    return Script("distinct", "\n".join(lines)), queries.setup_sql()


_ROW = f"\\set id random(1, {_ROWS})"


def _draw(low: float, high: float) -> str:
    return f"\\set u {low!r} + random(0, {_STEPS - 1}) * {(high - low) / _STEPS!r}"


def _key_mix(scenario: Scenario) -> KeyMix:
    shapes = int(value_or_default(scenario, "shapes"))
    if shapes > _ALL_KEYS // 2:
        raise InputError(f"shapes can be measured up to {_ALL_KEYS // 2:,}")
    ratio = float(value_or_default(scenario, "distinct_ratio"))
    pool = min(int(scenario.get("distinct_pool", _ALL_KEYS)), _ALL_KEYS - shapes) if ratio else 0
    zipf = float(value_or_default(scenario, "zipf"))
    return KeyMix(shapes=shapes, zipf=zipf, distinct_ratio=ratio, pool=pool)


def _within_spelling_limits(load: Load, mix: KeyMix, queries: _Queries) -> tuple[Load, KeyMix]:
    most = min(_MOST_SPELT_OUT_KEYS, _MOST_SPELT_OUT_BYTES // queries.text_bytes // load.pipeline)
    if mix.pool and load.protocol == "prepared":
        raise InputError(
            "pgbench -M prepared prepares every query, so it cannot send a distinct_ratio; "
            "use protocol simple or extended, or more shapes than max"
        )
    if mix.shapes + bool(mix.pool) > most:
        raise InputError(
            f"with protocol {load.protocol}, pgbench can send up to {most:,} different queries; "
            "use fewer shapes, or protocol simple"
        )
    if mix.keys <= most:
        return load, mix
    pool = most - mix.shapes
    remark = (
        f"with protocol extended, pgbench can send up to {most:,} different queries, so the "
        f"distinct ones come from a pool of {pool:,}; use protocol simple for an endless one"
    )
    return load.changed(remark, distinct_pool=pool), replace(mix, pool=pool)


def _spelt_out(mix: KeyMix, queries: _Queries, keys: range, pipeline: int) -> Script:
    low, high = mix.share_below(keys.start), mix.share_below(keys.stop)
    choice = [_draw(low, high), f"\\set k {mix.key_expression()}"] if len(keys) > 1 else []
    statement = [*choice, *_decision_tree(queries, keys)]
    if pipeline > 1:
        statement = ["\\startpipeline", *statement * pipeline, "\\endpipeline"]
    lines = [_ROW, *statement]
    return Script(f"from-{keys.start}", "\n".join(lines)).with_share(high - low)


def _decision_tree(queries: _Queries, keys: range) -> list[str]:
    if len(keys) == 1:
        return [queries.of_key(keys.start)]
    half = len(keys) // 2
    return [
        f"\\if :k < {keys[half]}",
        *_decision_tree(queries, keys[:half]),
        "\\else",
        *_decision_tree(queries, keys[half:]),
        "\\endif",
    ]


def _own_statements(load: Load, queries: _Queries, clients: int) -> Load:
    scenario = load.scenario or Scenario()
    if load.protocol != "simple" or scenario.get("distinct_ratio"):
        raise InputError(
            "own_statements can be measured with protocol simple and no distinct_ratio"
        )
    count = int(scenario["own_statements"])
    steps = [
        line
        for step in range(count)
        for line in queries.of_variable(f":client_id * {count} + {step}")
    ]
    script = Script("workload", "\n".join([_ROW, "BEGIN;", *steps, "COMMIT;"]))
    return replace(load, scripts=(script,), keys=count * clients)
