"""The figures of features as rows of text, worded as their declarations say."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator

from pgstatsim import _core
from pgstatsim.display.numbers import number, size
from pgstatsim.predicting.fields import PredictionFields

_WITH_UNIT: dict[str, Callable[[float], str]] = {
    "count": lambda value: f"{value:,}" if isinstance(value, int) else number(value),
    "share": lambda value: f"{number(100 * value)}%",
    "%": lambda value: f"{number(value, 2)}%",
    "a second": lambda value: (
        f"{number(value)} a second" if value >= 1 else f"one in {number(1 / value)} s"
    ),
    "bytes": size,
    "bytes a second": lambda value: f"{size(value)} a second",
    "bytes a day": lambda value: f"{size(value)} a day",
}


def feature_rows(prediction: PredictionFields) -> Iterator[tuple[str, str]]:
    for feature in _core.all_features():
        rows: dict[str, list[tuple[_core.Figure, float | None]]] = defaultdict(list)
        for figure in feature.figures:
            if figure.row:
                rows[figure.row].append((figure, getattr(prediction, figure.name)))
        # A feature that is off has only zeros and nulls.
        if not any(value for row in rows.values() for _, value in row):
            continue
        for label, row in rows.items():
            phrases = [_phrase(figure, value) for figure, value in row if value is not None]
            if row[0][1] is not None and any(phrases):
                yield label, ", ".join(filter(None, phrases))


def _phrase(figure: _core.Figure, value: float) -> str:
    if value == 0:
        return figure.if_zero
    if figure.unit in _WITH_UNIT:
        return figure.phrase.format(_WITH_UNIT[figure.unit](value))
    return figure.phrase.format(f"{number(value, 2)} {figure.unit}")
