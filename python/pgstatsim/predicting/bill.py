"""A prediction's bill as a table, for the text and the report alike."""

from __future__ import annotations

from pgstatsim.base.server_settings import MODULE
from pgstatsim.display.numbers import duration, fixed, frequency, size
from pgstatsim.predicting.fields import PredictionFields

_LABELS = {
    "io_timing": "I/O timing",
    "statement_logging": "statement logging",
    "custom": "your feature",
}


def feature_label(feature: str) -> str:
    return _LABELS.get(feature, feature)


def has_other_features(prediction: PredictionFields) -> bool:
    return any(line.feature != MODULE for line in prediction.bill)


def pause_words(pause_ms: float, every_s: float | None) -> str:
    length = duration(pause_ms / 1000)
    return f"{length}, {frequency(every_s)}" if every_s else length


def bill_rows(prediction: PredictionFields) -> list[tuple[str, ...]]:
    """With a heading. There are none for the module alone, which the other tables show."""
    if not has_other_features(prediction):
        return []
    return [
        ("The bill", "points of loss", "written a day", "longest pause"),
        *(
            (
                feature_label(line.feature),
                fixed(line.loss_points, 2),
                size(line.written_bytes_per_day) if line.written_bytes_per_day >= 1 else "nothing",
                pause_words(line.longest_pause_ms, line.longest_pause_every_s)
                if line.longest_pause_ms
                else "none",
            )
            for line in prediction.bill
        ),
    ]
