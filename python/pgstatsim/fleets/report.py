"""A fleet as one HTML page."""

from __future__ import annotations

from matplotlib.figure import Figure

from pgstatsim.display.page import as_address, render_page
from pgstatsim.fleets import plot, text
from pgstatsim.fleets.fields import FleetFields


def render(fleet: FleetFields) -> str:
    charts = {}
    for description, draw, height_inches, is_shown in (
        ("The loss of capacity over time", plot.draw_history, 4, plot.has_history(fleet)),
        (
            "The loss of capacity by server",
            plot.draw_losses,
            plot.height_inches(fleet),
            not fleet.servers[0].error,
        ),
    ):
        if is_shown:
            figure = Figure((9, height_inches), layout="constrained")
            draw(fleet, figure.add_subplot()).spines[["top", "right"]].set_visible(False)
            charts[description] = as_address(figure)
    return render_page("fleets/report.html", fleet=fleet, text=text, charts=charts)
