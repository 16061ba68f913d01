"""The answer of `fleet`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgstatsim.base.arguments import File, one_of
from pgstatsim.display.result import Result, frame_of, plain
from pgstatsim.fleets.fields import FleetFields, Server

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from pgstatsim.display.document import Document


@dataclass(frozen=True, kw_only=True)
class Fleet(FleetFields, Result):
    """The answer of `fleet`. docs/fleet.md explains each field; `print` shows them."""

    _FORMAT = "fleet"

    def to_frame(self, part: str = "servers") -> pd.DataFrame:
        """Return the "servers", or the "history" of the worst, with a row for each hour."""
        import pandas as pd

        if one_of("part", part, ("servers", "history")) == "servers":
            return frame_of(self.servers, Server).drop(columns=["scenario", "history"])
        rows = [
            {"server": one.server, **plain(hour)} for one in self.servers for hour in one.history
        ]
        return pd.DataFrame(rows, columns=["server", "time", "capacity_loss_pct"])

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the worst servers' cost, over time if that is known, on `ax` or a new figure."""
        from pgstatsim.fleets.plot import draw

        return draw(self, ax)

    def save_html(self, path: File) -> None:
        """Write a page with all servers, which needs no other file."""
        from pgstatsim.fleets.report import render

        self._write(path, render(self))

    def save_csv(self, path: File) -> None:
        """Write a row for each server. No spreadsheet takes a name in it for a formula."""
        from pgstatsim.fleets.text import as_csv

        self._write(path, as_csv(self))

    def save_rules(self, path: File) -> None:
        """Write the thresholds as Prometheus's alerting rules."""
        from pgstatsim.fleets.prometheus.rules import as_rules

        self._write(path, as_rules(self))

    def _document(self) -> Document:
        from pgstatsim.fleets.text import describe

        return describe(self)
