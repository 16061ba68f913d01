"""The answer of `compare`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgstatsim.comparison.fields import ComparisonFields, Delta
from pgstatsim.display.result import Result, frame_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from pgstatsim.display.document import Document


@dataclass(frozen=True, kw_only=True)
class Comparison(ComparisonFields, Result):
    """Whether each candidate differs from the base. `compare` returns it, and `print` shows it."""

    _FORMAT = "comparison"

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each comparison, and then for each pool."""
        return frame_of((*self.comparisons, *self.pooled), Delta)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw each change with its interval above its runs, on `ax` or a new figure."""
        from pgstatsim.comparison.plot import draw

        return draw(self, ax)

    def to_mail(self) -> str:
        """Return plain text for a mail, with the setup, the method and each run's figure."""
        from pgstatsim.comparison.mail import as_mail

        return as_mail(self)

    def _document(self) -> Document:
        from pgstatsim.comparison.text import describe

        return describe(self)
