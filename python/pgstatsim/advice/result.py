"""The answer of `advise`. docs/advise.md explains each field."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgstatsim.advice.fields import (
    AdviceFields,
    CoreCount,
    Family,
    Finding,
    Harm,
    Remedy,
    TableSize,
)
from pgstatsim.base.arguments import File, one_of
from pgstatsim.display.result import Result, frame_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from pgstatsim.display.document import Document


@dataclass(frozen=True, kw_only=True)
class Advice(AdviceFields, Result):
    """Whether pg_stat_statements hurts a server, and what to change.

    `advise` returns it, `print` shows it, and docs/advise.md explains each field.
    """

    _FORMAT = "advice"

    def to_frame(self, part: str = "remedies") -> pd.DataFrame:
        """Return one part of the advice as a DataFrame.

        `part` is "remedies", "harms", "findings", "families", "by_max" or "by_cores".
        """
        rows = {
            "remedies": Remedy,
            "harms": Harm,
            "findings": Finding,
            "families": Family,
            "by_max": TableSize,
            "by_cores": CoreCount,
        }
        return frame_of(getattr(self, one_of("part", part, rows)), rows[part])

    def plot(self, ax: Axes | None = None, *, part: str = "remedies") -> Axes:
        """Draw the "remedies", or the curve "by_max" or "by_cores", on `ax` or a new figure."""
        from pgstatsim.advice.charts import draw

        return draw(self, ax, part)

    def save_html(self, path: File) -> None:
        """Write a report with charts as one self-contained HTML file."""
        from pgstatsim.advice.report import render

        self._write(path, render(self))

    def _document(self) -> Document:
        from pgstatsim.advice.text import describe

        return describe(self)
