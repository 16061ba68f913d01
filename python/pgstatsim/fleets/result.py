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
    """Many servers, with the one that is most at risk first.

    `fleet` returns it, `print` shows it, and docs/fleet.md explains each field.
    """

    _FORMAT = "fleet"

    def to_frame(self, part: str = "servers") -> pd.DataFrame:
        """Return a row for each server, or with part="history" for each hour of the worst ones."""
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
        """Write a report on all servers as one self-contained HTML file."""
        from pgstatsim.fleets.report import render

        self._write(path, render(self))

    def save_csv(self, path: File) -> None:
        """Write a row for each server. A name that starts like a formula is escaped."""
        from pgstatsim.fleets.text import as_csv

        self._write(path, as_csv(self))

    def save_rules(self, path: File) -> None:
        """Write each server's `alert_deallocs_per_s` as an alerting rule for Prometheus."""
        from pgstatsim.fleets.prometheus.rules import as_rules

        self._write(path, as_rules(self))

    def _document(self) -> Document:
        from pgstatsim.fleets.text import describe

        return describe(self)
