"""What the columns of a table of runs mean, going by their names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pgstatsim.errors import InputError
from pgstatsim.readers.tables.columns import column_name

_SETTINGS = {
    "clients": "clients client c nclients n_clients num_clients number_of_clients client_count "
    "connections conns concurrency",
    "protocol": "protocol mode query_mode querymode",
    "script": "script workload builtin transaction_type benchmark",
    "scale": "scale scale_factor scaling_factor scalefactor sf",
}
_SETTING_OF_NAME = {name: field for field, names in _SETTINGS.items() for name in names.split()}
_UNITS_PER_SECOND = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e3),
    **dict.fromkeys(("us", "µs", "μs", "usec", "microseconds"), 1e6),
    **dict.fromkeys(("ns", "nanoseconds"), 1e9),
    "minutes": 1 / 60,
}


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|_)(?:{alternatives})(?:_|$)")


_TPS = _words(r"tps|qps|throughput|(?:transactions|tx|txn|ops|queries)_(?:per_)?s(?:ec|econd)?")
_LATENCY = _words("latency|lat|response_time")
_TIME = _words("time|elapsed|duration|runtime|real|wall|seconds|secs")
_DERIVED = _words(
    r"std|stddev|stdev|sd|dev|var|variance|cv|err|error|ci|min|max|p\d+|\d+th|pct|perc|percent|"
    "percentage|ratio|delta|diff|change|loss|speedup|degradation|overhead|lag|conn|connection|"
    "start|end|user|sys|cpu|limit|target"
)
_RUN_LENGTH = re.compile(r"(?:duration|time)(?:_s|_secs?|_seconds)?|seconds|secs")
_REPETITION = re.compile(r"(?:try|run|pass|trial|rep|round|iter|iteration|sample)_?\d+(?:_\w+)?")
_BOOKKEEPING = re.compile(
    r"|n|i|no|nr|num|number|id|index|idx|seq|row|pid|seed|order|ts|when|file|filename|log|notes?|"
    r"comments?|remarks?|unnamed_\d+|\w*(?:timestamp|datetime|epoch)\w*|(?:\w+_)?date|\w+_at|"
    r"started|finished|(?:run|try|pass|trial|rep|repeat|repetition|replicate|round|iter|iteration|"
    r"sample|attempt|pair)(?:_(?:no|nr|num|number|id|index))?"
)
_OTHER_RESULT = _words(
    r"transactions|processed|failed|failures|errors|skipped|retries|retried|deallocs?|misses|hits|"
    r"stddev|stdev|std|sd|mean|avg|average|median|p\d+|perc|pct|percent|loss|delta|speedup|"
    "degradation|degrade|overhead|usage|util|iops|wal_bytes|lag"
)


@dataclass(frozen=True)
class Measure:
    index: int
    #: The field of a Run that it fills.
    field: str
    #: What a cell is divided by to be in the unit of that field.
    divisor: float = 1.0


@dataclass(frozen=True)
class Layout:
    #: Each item makes one run of a row: several where the repetitions stand side by side.
    runs: list[list[Measure]]
    settings: dict[str, int]
    #: The columns that may describe the configuration.
    others: list[int]


def measure_named(name: str, index: int) -> Measure:
    units = [_UNITS_PER_SECOND[word] for word in name.split("_") if word in _UNITS_PER_SECOND]
    if _TPS.search(name):
        return Measure(index, "tps")
    if _LATENCY.search(name):
        return Measure(index, "latency_ms", units[-1] / 1e3 if units else 1.0)
    if _TIME.search(name) or name in _UNITS_PER_SECOND.keys() - {"s"}:
        return Measure(index, "seconds", units[-1] if units else 1.0)
    return Measure(index, "value")


def names_a_measure(name: str) -> bool:
    return measure_named(name, 0).field != "value" or bool(_REPETITION.fullmatch(name))


def find_layout(
    headings: Sequence[str],
    numeric: Sequence[int],
    constant: Sequence[int],
    column: str | None,
    file_name: str,
) -> Layout:
    """`column` is the user's choice of measure.

    `numeric` lists the columns that hold numbers, and `constant` those with one value throughout.
    """
    names = [column_name(heading) for heading in headings]
    settings = {
        _SETTING_OF_NAME[name]: index
        for index, name in reversed(list(enumerate(names)))
        if name in _SETTING_OF_NAME
    }
    free = [
        index
        for index, name in enumerate(names)
        if index not in settings.values() and not _BOOKKEEPING.fullmatch(name)
    ]
    if column is None:
        candidates = [index for index in free if index in numeric]
        # The length of a run is a setting, though its name is that of a time.
        results = [
            index
            for index in candidates
            if not (index in constant and _RUN_LENGTH.fullmatch(names[index]))
        ]
        runs = _find_measures(names, results or candidates, file_name)
    elif names.count(column_name(column)) == 1:
        runs = [[measure_named(column_name(column), names.index(column_name(column)))]]
    else:
        raise InputError.at(
            file_name, f"no single column is called {column!r}; choose among {_listed(names)}"
        )
    measured = {measure.index for measures in runs for measure in measures}
    return Layout(runs, settings, [index for index in free if index not in measured])


def names_a_result(name: str) -> bool:
    return names_a_measure(name) or bool(_OTHER_RESULT.search(name))


def _find_measures(names: Sequence[str], numeric: list[int], file_name: str) -> list[list[Measure]]:
    measures = [measure_named(names[index], index) for index in numeric]
    repetitions = [measure for measure in measures if _REPETITION.fullmatch(names[measure.index])]
    if len(repetitions) > 1 and len({measure.field for measure in repetitions}) == 1:
        return [[measure] for measure in repetitions]
    plain = [measure for measure in measures if not _DERIVED.search(names[measure.index])]
    tps, latency, time = (
        [measure for measure in plain if measure.field == field]
        for field in ("tps", "latency_ms", "seconds")
    )
    generic = [measure for measure in plain if names[measure.index] in ("value", "result", "score")]
    if latency:
        time = [measure for measure in time if "duration" not in names[measure.index]]
    if len(tps) == 2 and sum("excl" in names[measure.index] for measure in tps) == 1:
        tps = [measure for measure in tps if "excl" in names[measure.index]]
    candidates = tps or latency + time or generic or measures
    if len(candidates) == 1:
        return [candidates + (latency if tps and len(latency) == 1 else [])]
    listed = _listed([names[measure.index] for measure in candidates] or names)
    raise InputError.at(
        file_name,
        f"it is not clear which column holds the result ({listed}); name it with --column",
    )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(name[:40] for name in names[:12] if name) + (", ..." if names[12:] else "")
