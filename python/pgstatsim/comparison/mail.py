"""A comparison as a mail: plain text of 72 columns, which survives quoting and any font."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Sequence

from pgstatsim import _core
from pgstatsim.comparison import text
from pgstatsim.comparison.fields import ComparisonFields, Delta, deciding_deltas

_WIDTH = 72
_MEASURES = {"tps": "TPS", "latency_ms": "latency in ms", "seconds": "seconds", "value": "results"}
# The folders of a private machine mean nothing to the reader.
_FOLDERS = re.compile(r"(?<![\w./-])(?:~|\.\.)?(?:/[^\s/,;:()]+)+/(?=[^\s/])")


def as_mail(comparison: ComparisonFields, method: str = "") -> str:
    """`method` says how the runs were made, if that is known."""
    deltas = (*comparison.comparisons, *comparison.pooled)
    setup = comparison.setup
    facts = {
        "Versions": setup.versions,
        "Hardware": setup.hardware,
        "Settings": setup.settings,
        "Workload": setup.workload,
    }
    blocks = [
        [f"Against {comparison.base}:"],
        *_findings(comparison),
        [f"- {topic}: {words or 'not recorded with the runs'}." for topic, words in facts.items()],
        [f"Method: {method} {_statistics(comparison)} {text.direction(comparison)}"],
        *_runs(comparison),
        *([f"Note: {warning}."] for warning in comparison.warnings),
    ]
    names = {comparison.base, *(delta.candidate for delta in deltas)}
    may_shorten = len(set(map(os.path.basename, names)) - {""}) == len(names)
    return "\n\n".join(
        "\n".join(_wrapped(_FOLDERS.sub("", line) if may_shorten else line) for line in block)
        for block in blocks
    )


def _wrapped(line: str) -> str:
    return textwrap.fill(
        " ".join(line.split()),
        _WIDTH,
        subsequent_indent="  " if line.startswith(("* ", "- ")) else "",
        break_long_words=False,
        break_on_hyphens=False,
    )


def _findings(comparison: ComparisonFields) -> list[list[str]]:
    """The verdicts come first. Groups that only their pool can judge get a line each."""
    deciding = deciding_deltas(comparison)
    others = [delta for delta in comparison.pooled if delta not in deciding]
    lone = [
        f"- {text.title(delta)}: {text.signed(delta.delta_pct)}% {_prediction(delta)}"
        for delta in comparison.comparisons
        if delta not in deciding
    ]
    return [
        *([_finding(delta, comparison)] for delta in (*deciding, *others)),
        *[lone] * bool(lone),
    ]


def _prediction(delta: Delta) -> str:
    return "" if delta.predicted_delta_pct is None else text.predicted(delta)


def _finding(delta: Delta, comparison: ComparisonFields) -> str:
    sides = "" if delta.measure == "speed" else text.means(delta)
    predicted = _prediction(delta)
    return f"* {text.title(delta)}: {text.sentence(delta, comparison)} {sides} {predicted}"


def _statistics(comparison: ComparisonFields) -> str:
    kinds = {delta.is_paired for delta in comparison.comparisons}
    tests = ["Student's on the pairs"] * (True in kinds)
    tests += ["the wider of Welch's and the pooled one"] * (False in kinds)
    pools = " In a pool, each group is one pair." if comparison.pooled else ""
    noise = f" {comparison.setup.noise}" if comparison.setup.noise else ""
    return (
        "Each run is one sample, and means are geometric. The intervals are t intervals on the "
        f"logarithms: {', or else '.join(tests)}{text.holm_clause(comparison)}.{pools}{noise} A "
        f"change within {comparison.margin_pct:g}% counts as equivalent. The figures come from "
        f"pgstatsim {_core.VERSION}."
    )


def _runs(comparison: ComparisonFields) -> list[list[str]]:
    blocks: dict[tuple[str, str], list[str]] = {}
    for delta in comparison.comparisons:
        group = f", {delta.group}" if delta.group else ""
        heading = f"Each run's {_MEASURES[delta.measure]}, in order{group}:"
        block = blocks.setdefault((delta.group, delta.measure), [heading])
        for line in (
            _side(comparison.base, delta.base_values),
            _side(delta.candidate, delta.candidate_values),
        ):
            block += [line] * (line not in block)
    return list(blocks.values())


def _side(name: str, values: Sequence[float]) -> str:
    return f"- {name}: {' '.join(f'{value:.7g}' for value in values)}"
