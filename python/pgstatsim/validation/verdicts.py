"""The published differences of validation/verdicts.toml, as `compare` judges them."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pgstatsim.comparison.run import compare
from pgstatsim.readers.runs.run import Run, Runs
from pgstatsim.validation.measurements import DATA_FOLDER


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """A published difference. Over several configurations, it is the pooled one."""

    source: str
    credit: str
    question: str
    caveat: str | None
    verdict: str
    delta_pct: float
    delta_pct_low: float | None
    delta_pct_high: float | None
    #: Whether the verdict is one that a careful reader of the mail would accept.
    is_as_expected: bool


def judge_mails(prefixes: tuple[str, ...]) -> list[Verdict]:
    return [_judge(case) for case in _cases() if case["source"].startswith(prefixes)]


def verdict_sources() -> list[str]:
    return [case["source"] for case in _cases()]


def _cases() -> list[dict[str, Any]]:
    return list(tomllib.loads((DATA_FOLDER / "verdicts.toml").read_text(encoding="utf-8"))["cases"])


def _runs(side: list[float] | Mapping[str, list[Any]], name: str) -> Runs:
    columns = side if isinstance(side, Mapping) else {"value": side}
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return Runs(name=name, kind="table", runs=tuple(Run(file=name, **row) for row in rows))


def _judge(case: Mapping[str, Any]) -> Verdict:
    comparison = compare(
        _runs(case["base"], "base"),
        _runs(case["candidate"], "candidate"),
        paired=case.get("paired"),
        control=tuple(_runs(side, "control") for side in case.get("control", ())) or None,
    )
    (delta,) = comparison.pooled or comparison.comparisons
    return Verdict(
        source=case["source"],
        credit=case["credit"],
        question=case["question"],
        caveat=case.get("caveat"),
        verdict=delta.verdict,
        delta_pct=delta.delta_pct,
        delta_pct_low=delta.delta_pct_low,
        delta_pct_high=delta.delta_pct_high,
        is_as_expected=delta.verdict in case["expected"],
    )
