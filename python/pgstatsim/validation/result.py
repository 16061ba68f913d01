"""The answer of `validate`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgstatsim.base.arguments import one_of
from pgstatsim.display.result import Result, frame_of
from pgstatsim.validation.cases import Case
from pgstatsim.validation.fields import ValidationFields
from pgstatsim.validation.scores import Score
from pgstatsim.validation.verdicts import Verdict

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from pgstatsim.display.document import Document


@dataclass(frozen=True, kw_only=True)
class Validation(ValidationFields, Result):
    """The answer of `validate`. docs/accuracy.md explains it; `print` shows it."""

    _FORMAT = "validation"

    def to_frame(self, part: str = "cases") -> pd.DataFrame:
        """Return the "cases", "scores" or "verdicts", a row each."""
        rows = {"cases": Case, "scores": Score, "verdicts": Verdict}
        return frame_of(getattr(self, one_of("part", part, rows)), rows[part])

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw predicted against measured, on `ax` or a new figure: the losses if there are any."""
        from pgstatsim.validation.plot import draw_first_panel

        return draw_first_panel(self, ax)

    def _document(self) -> Document:
        from pgstatsim.validation.text import describe

        return describe(self)
