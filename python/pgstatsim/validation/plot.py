"""Predicted against measured."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from matplotlib.axes import Axes

from pgstatsim.display.plots import (
    add_legend,
    axes_or_new,
    figure_label,
    point_style,
    set_title,
    tick_number,
    wrapped,
)
from pgstatsim.errors import InputError
from pgstatsim.validation.cases import Case
from pgstatsim.validation.fields import ValidationFields

#: It is also given the title of each source.
_Panel = Callable[[Axes, Sequence[Case], Mapping[str, str]], None]

_PANEL_INCHES = (10.5, 5)
_RIVALS = {
    "no_overhead": "no overhead at all",
    "constant": "a constant cost for each statement",
    "scalability_law": "the Universal Scalability Law",
}
# The quantities that are no figure of a prediction.
_QUANTITY_LABELS = {
    "deallocs_per_1000_transactions": "Deallocs in 1,000 transactions",
    "log_bytes": "Log, bytes a transaction",
    "scrape_temp_mb": "Temporary file of a scrape, MB",
    "spin_delay_pct_of_clients": "Clients in SpinDelay, %",
    "text_file_peak_mb": "Largest size of the text file, MB",
    "tps_texts_in_memory": "Throughput with texts in memory, TPS",
    "unanchored_baseline_tps": "Throughput without the module, TPS",
}


def draw_first_panel(validation: ValidationFields, ax: Axes | None) -> Axes:
    panel, cases = _panels(validation)[0]
    axes = axes_or_new(ax, _PANEL_INCHES)
    _draw_panel(axes, panel, cases, validation)
    return axes


def draw_all_panels(validation: ValidationFields) -> Axes:
    """Returns the first of them."""
    from matplotlib import pyplot

    panels = _panels(validation)
    width, height = _PANEL_INCHES
    figure = pyplot.figure(figsize=(width, height * len(panels)), layout="constrained")
    for index, (panel, cases) in enumerate(panels, start=1):
        axes = axes_or_new(figure.add_subplot(len(panels), 1, index))
        _draw_panel(axes, panel, cases, validation)
    return figure.axes[0]


def _panels(validation: ValidationFields) -> list[tuple[_Panel, Sequence[Case]]]:
    scored = [case for case in validation.cases if case.is_scored]
    losses = [case for case in scored if case.predicted_loss_pct is not None]
    others = [
        case
        for case in scored
        if case.predicted_loss_pct is None
        and case.role != "fitted"
        and min(case.measured, case.predicted) > 0
        # Shares near zero would stretch the logarithmic axes for no gain.
        and not (case.quantity.endswith("_pct") and max(case.measured, case.predicted) < 1)
    ]
    panels: list[tuple[_Panel, Sequence[Case]]] = [
        (_draw_losses, losses),
        (_draw_rivals, [case for case in losses if case.rivals]),
        (_draw_others, others),
    ]
    panels = [(panel, cases) for panel, cases in panels if cases]
    if not panels:
        raise InputError("these sources have no predictions to plot; choose others")
    return panels


def _draw_panel(
    axes: Axes, panel: _Panel, cases: Sequence[Case], validation: ValidationFields
) -> None:
    # A credit starts with the source's title.
    titles = {source: credit.split(". ")[0] for source, credit in validation.credits.items()}
    panel(axes, cases, {**titles, "live": "Measured on this machine"})
    label = "predicted equals measured"
    axes.axline((1, 1), (2, 2), color="0.4", linewidth=0.8, zorder=0, label=label)
    axes.grid(alpha=0.25)
    add_legend(axes, fontsize=8, handlelength=2)


def _draw_losses(axes: Axes, cases: Sequence[Case], titles: Mapping[str, str]) -> None:
    groups = dict.fromkeys((case.source, case.role) for case in cases)
    for index, (source, role) in enumerate(groups):
        own = [case for case in cases if (case.source, case.role) == (source, role)]
        style = point_style(index)
        measured = [case.measured_loss_pct or 0 for case in own]
        lows = [case.predicted_loss_pct_low or 0 for case in own]
        highs = [case.predicted_loss_pct_high or 0 for case in own]
        axes.vlines(measured, lows, highs, color=style["color"], linewidth=0.7, alpha=0.45)
        predicted = [case.predicted_loss_pct or 0 for case in own]
        label = wrapped(f"{titles.get(source, source)} ({role})", 70)
        # A source with few rows must not lie under one with many.
        axes.plot(measured, predicted, ms=5, zorder=2 + 1 / len(own), label=label, **style)
    axes.plot([], [], "|", color="0.5", ms=10, label="90% interval of a prediction")
    _label_losses(axes, "The losses that pgstatsim predicts", cases)


def _draw_rivals(axes: Axes, cases: Sequence[Case], _titles: Mapping[str, str]) -> None:
    for index, (rival, label) in enumerate(_RIVALS.items()):
        if own := [case for case in cases if rival in case.rivals]:
            measured = [case.measured_loss_pct or 0 for case in own]
            predicted = [_rival_loss_pct(case, rival) for case in own]
            axes.plot(measured, predicted, ms=5, label=label, **point_style(index))
    _label_losses(axes, "The losses that simpler rules predict", cases)


def _rival_loss_pct(case: Case, rival: str) -> float:
    if case.quantity != "tps":
        return case.rivals[rival]
    return 100 * (1 - case.rivals[rival] / case.rivals["no_overhead"])


def _label_losses(axes: Axes, title: str, cases: Sequence[Case]) -> None:
    top = 1.08 * max(
        max(case.measured_loss_pct or 0, case.predicted_loss_pct_high or 0) for case in cases
    )
    set_title(axes, title)
    axes.set(xlabel="Measured loss of TPS, %", ylabel="Predicted loss of TPS, %")
    lowest = (min(case.measured_loss_pct or 0, case.predicted_loss_pct or 0) for case in cases)
    bottom = min(0, *lowest) - 0.04 * top
    axes.set(xlim=(bottom, top), ylim=(bottom, top))


def _draw_others(axes: Axes, cases: Sequence[Case], _titles: Mapping[str, str]) -> None:
    groups = dict.fromkeys((case.quantity, case.role) for case in cases)
    for index, (quantity, role) in enumerate(groups):
        own = [case for case in cases if (case.quantity, case.role) == (quantity, role)]
        measured, predicted = [case.measured for case in own], [case.predicted for case in own]
        label = f"{_QUANTITY_LABELS.get(quantity) or figure_label(quantity)} ({role})"
        style = point_style(index)
        axes.loglog(measured, predicted, ms=5, zorder=2 + 1 / len(own), label=label, **style)
    set_title(axes, "The counts, sizes, pauses and waits that pgstatsim predicts")
    axes.set(xlabel="Measured, in the legend's unit", ylabel="Predicted, in the same unit")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(tick_number)
