"""The answer of `predict`."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgstatsim.display.result import Result
from pgstatsim.predicting.fields import PredictionFields
from pgstatsim.predicting.figures import DECLARED
from pgstatsim.scenarios.scenario import Scenario, as_words

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from pgstatsim.display.document import Document


@dataclass(frozen=True, kw_only=True)
class Prediction(PredictionFields, Result):
    """What statistics cost on one server with one workload.

    `predict` returns it, `print` shows it, and docs/reference.md explains each figure.
    """

    _FORMAT = "prediction"

    def to_frame(self) -> pd.DataFrame:
        """Return one row, with the scenario's parameters and then the figures."""
        import pandas as pd

        given = {
            column_of(name): as_words(value) if isinstance(value, Scenario) else value
            for name, value in self.scenario.items()
        }
        figures = {name: getattr(self, name) for name in ("machine", *DECLARED, "evidence")}
        row = {
            **given,
            **{name: math.nan if cell is None else cell for name, cell in figures.items()},
        }
        return pd.DataFrame([row])

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the loss of capacity by cause, on `ax` or a new figure."""
        from pgstatsim.predicting.plot import draw

        return draw(self, ax)

    def _document(self) -> Document:
        from pgstatsim.predicting.text import describe

        return describe(self)


def column_of(parameter: str) -> str:
    """A measured figure holds at its anchor, so elsewhere the predicted one differs from it."""
    return f"given_{parameter}" if parameter.startswith("baseline_") else parameter
