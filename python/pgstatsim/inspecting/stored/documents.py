"""Makes a result again from its JSON. An older version's keys are brought up to date here."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, TypeVar

import msgspec

from pgstatsim.advice.result import Advice
from pgstatsim.calibration.result import Calibration
from pgstatsim.capturing.result import Capture
from pgstatsim.comparison.result import Comparison
from pgstatsim.comparison.run import compare
from pgstatsim.errors import InputError
from pgstatsim.fleets.result import Fleet
from pgstatsim.inspecting.result import Reading, StoredResult
from pgstatsim.measuring.result import Measurement
from pgstatsim.predicting.result import Prediction
from pgstatsim.readers.runs.run import Run, Runs
from pgstatsim.scenarios.scenario import Scenario
from pgstatsim.storage.formats import PREFIX, check_version
from pgstatsim.sweeping.saved_rows import sweep_from_records
from pgstatsim.timelines.result import Timeline
from pgstatsim.validation.result import Validation

_Type = TypeVar("_Type")

_CLASSES: dict[str, type] = {
    result.__name__.lower(): result
    for result in (
        *(Advice, Calibration, Capture, Comparison, Fleet, Measurement, Prediction),
        *(Reading, Timeline, Validation),
    )
}
_READING_KEYS = ("format", "format_version", "name", "kind", "warnings")


@dataclass
class _Sweep:
    rows: list[dict[str, Any]] | None
    warnings: list[str]


@dataclass
class _Round:
    transactions: float
    awake_s: float


@dataclass
class _Arm:
    name: str
    rounds: list[_Round]


@dataclass
class _Rounds:
    arms: list[_Arm]


def from_document(document: dict[str, Any]) -> Any:
    kind = str(document.get("format")).removeprefix(PREFIX)
    if kind in ("machines", "queries", "scripts", "sql"):
        raise InputError(f"it only lists {kind}, so it cannot be opened as a result")
    if kind == "machine":
        raise InputError("it is a machine profile; give it as the parameter machine")
    if kind not in (*_CLASSES, "sweep", "rounds"):
        raise InputError(
            f"its format is {document.get('format')!r:.40}, which this pgstatsim cannot open as "
            "a result; if a newer release wrote it, upgrade pgstatsim"
        )
    check_version(kind, document.get("format_version"))
    if kind == "sweep":
        return _of_sweep(_converted(document, _Sweep))
    if kind == "rounds":
        return _of_rounds(_converted(document, _Rounds))
    if kind == "reading":
        contents = {key: item for key, item in document.items() if key not in _READING_KEYS}
        document = {**document, "contents": contents}
    if kind == "timeline" and not document.get("spans"):
        raise InputError("it has no spans; it was edited or damaged")
    result: Any = _converted(document, _CLASSES[kind])
    try:
        if kind == "reading" and result.kind == "result":
            inner = StoredResult.of(from_document(result.contents["result"]))
            result = replace(result, contents={**result.contents, "result": inner})
        str(result)
    except (LookupError, ValueError, ArithmeticError, TypeError, AttributeError):
        raise InputError("its values do not fit its format; it was edited or damaged") from None
    return result


def _converted(document: dict[str, Any], kind: type[_Type]) -> _Type:
    try:
        return msgspec.convert(document, kind, dec_hook=_as_scenario)
    except msgspec.ValidationError as error:
        raise InputError(f"it was edited or damaged: {error}") from None


def _as_scenario(_kind: type, parameters: object) -> Scenario:
    if not isinstance(parameters, dict):
        raise TypeError("Expected `object`")
    return Scenario(**parameters)


def _of_sweep(sweep: _Sweep) -> Any:
    if not sweep.rows:
        raise InputError(
            'the rows of this sweep are in a CSV file; open the one that its key "output" names'
        )
    return sweep_from_records(sweep.rows, sweep.warnings)


def _of_rounds(rounds: _Rounds) -> Any:
    times_s = [one.awake_s for arm in rounds.arms for one in arm.rounds]
    if len(rounds.arms) < 2 or min(times_s, default=0) <= 0:
        raise InputError("it lacks an arm or a round's time; it was edited or damaged")
    sides = (
        Runs(
            name=arm.name,
            kind="table",
            runs=tuple(Run(file=arm.name, tps=r.transactions / r.awake_s) for r in arm.rounds),
        )
        for arm in rounds.arms
    )
    return compare(*sides, paired=True)
