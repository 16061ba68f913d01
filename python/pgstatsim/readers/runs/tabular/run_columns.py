"""What the columns of a table of runs mean, going by their names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pgstatsim.errors import InputError
from pgstatsim.readers.tables.columns import column_name
from pgstatsim.readers.tables.durations import MS_OF_UNIT

_SETTINGS = {
    "clients": "clients client c nclients n_clients num_clients number_of_clients client_count "
    "connections conns concurrency",
    "protocol": "protocol mode query_mode querymode",
    "script": "script workload builtin transaction_type benchmark",
    "scale": "scale scale_factor scaling_factor scalefactor sf",
}
_SETTING_OF_NAME = {name: field for field, names in _SETTINGS.items() for name in names.split()}
# In a heading, min is a minimum, and a single letter may be anything.
_UNITS_PER_SECOND = {
    unit: round(1e3 / ms) if ms <= 1e3 else 1e3 / ms
    for unit, ms in MS_OF_UNIT.items()
    if ms <= 1e3 or unit == "minutes"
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
_COMPARED = _words(
    "pct|perc|percent|ratio|delta|diff|difference|change|loss|gain|speedup|improvement|"
    "degradation|overhead|vs|std|stddev|stdev|sd|cpu"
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
# A benchmark can measure each of these, and can also be given so much of it.
_RESOURCE = _words(
    r"cpu|mem|memory|ram|rss|load|loadavg|idle|busy|steal|iowait|user|sys|disk|io|net|network|wal|"
    r"cache|hit|wait|waits|locks|switches|temp|temperature|power|utili[sz]ation|used|peak"
)
_USE = _words("used|peak|rss|busy|idle|iowait|written|generated|utili[sz]ation")
_BASE = _words(
    "base|baseline|master|main|head|old|before|off|without|unpatched|vanilla|control|none"
)
_OF_THE_DRIVER = re.compile(r"threads|jobs|j|cores|v?cpus|terminals|vus?|users|workers")


@dataclass(frozen=True)
class Measure:
    index: int
    #: The field of a Run that it fills.
    field: str
    #: What a cell is divided by to be in the unit of that field.
    divisor: float = 1.0


@dataclass(frozen=True)
class NumberColumns:
    all: list[int]
    #: Those with one value throughout.
    constant: list[int]
    #: Those whose values are all round.
    chosen: list[int]


@dataclass(frozen=True)
class Layout:
    #: Each item makes one run of a row: several where the repetitions stand side by side.
    runs: list[list[Measure]]
    settings: dict[str, int]
    #: The columns that may describe the configuration.
    others: list[int]
    #: If each item of `runs` may be a side of a comparison: the refusal for any other use.
    ambiguity: InputError | None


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
    return measure_named(name, 0).field != "value" or is_repetition(name)


def is_repetition(name: str) -> bool:
    return bool(_REPETITION.fullmatch(name))


def is_side(heading: str) -> bool:
    """Whether a column of results with this heading can be measured, and not worked out."""
    name = column_name(heading)
    is_derived = _COMPARED.search(name) or not {"%", "Δ", "±"}.isdisjoint(heading)
    is_ratio = re.search(r"\w\w ?/ ?(?!sec)\w\w", heading)
    return bool(name) and not (is_derived or is_ratio) and not _OF_THE_DRIVER.fullmatch(name)


def names_a_base(text: str) -> bool:
    return bool(_BASE.search(column_name(text)))


def names_a_use(heading: str) -> bool:
    """Such as CPU %, which nobody sets."""
    name = column_name(heading)
    return bool(_RESOURCE.search(name)) and ("%" in heading or bool(_USE.search(name)))


def kind_of_metric(name: str) -> str | None:
    """The field of a run that the name stands for, if any."""
    field = measure_named(name, 0).field
    return _SETTING_OF_NAME.get(name) or (None if field == "value" else field)


def find_layout(
    headings: Sequence[str],
    numeric: NumberColumns,
    column: str | None,
    file_name: str,
) -> Layout:
    """`column` is the user's choice of measure."""
    ambiguity = None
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
        candidates = [index for index in free if index in numeric.all]
        # The length of a run is a setting, though its name is that of a time.
        results = [
            index
            for index in candidates
            if not (index in numeric.constant and _RUN_LENGTH.fullmatch(names[index]))
        ]
        runs, is_clear = _find_measures(names, results or candidates)
        if not is_clear:
            listed = _listed([names[measure.index] for (measure,) in runs] or names)
            ambiguity = InputError.at(
                file_name,
                f"it is not clear which column holds the result ({listed}); name it with --column",
            )
            runs = _sides_among(runs, headings, numeric.chosen)
            if len(runs) < 2 or len({measure.field for (measure,) in runs}) > 1:
                raise ambiguity
    elif names.count(column_name(column)) == 1:
        runs = [[measure_named(column_name(column), names.index(column_name(column)))]]
    else:
        raise InputError.at(
            file_name, f"no single column is called {column!r}; choose among {_listed(names)}"
        )
    measured = {measure.index for measures in runs for measure in measures}
    return Layout(runs, settings, [index for index in free if index not in measured], ambiguity)


def names_a_result(name: str) -> bool:
    return names_a_measure(name) or bool(_OTHER_RESULT.search(name))


def may_name_a_result(heading: str, cells: Iterable[str]) -> bool:
    """Such as memory, which only its values tell from a setting."""
    return bool(_RESOURCE.search(column_name(heading))) or any(
        "%" in one for one in (heading, *cells)
    )


def _sides_among(
    runs: list[list[Measure]], headings: Sequence[str], chosen: Sequence[int]
) -> list[list[Measure]]:
    sides = [measures for measures in runs if is_side(headings[measures[0].index])]
    measured = [
        measures
        for measures in sides
        if measures[0].index not in chosen or names_a_base(headings[measures[0].index])
    ]
    return measured if len(measured) > 1 else sides


def _find_measures(names: Sequence[str], numeric: list[int]) -> tuple[list[list[Measure]], bool]:
    """Also returns whether that is clear. If not, each item is a column that could be meant."""
    measures = [measure_named(names[index], index) for index in numeric]
    repetitions = [measure for measure in measures if _REPETITION.fullmatch(names[measure.index])]
    if len(repetitions) > 1 and len({measure.field for measure in repetitions}) == 1:
        return [[measure] for measure in repetitions], True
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
    # sysbench gives the rate of queries beside that of transactions.
    tps = [measure for measure in tps if "qps" not in names[measure.index]] or tps
    candidates = tps or latency + time or generic or measures
    if len(candidates) == 1:
        return [candidates + (latency if tps and len(latency) == 1 else [])], True
    return [[measure] for measure in candidates], False


def _listed(names: Sequence[str]) -> str:
    return ", ".join(name[:40] for name in names[:12] if name) + (", ..." if names[12:] else "")
