"""Predicted against measured."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import cycle

from matplotlib.axes import Axes

from pgstatsim.display.plots import COLOURS, axes_or_new
from pgstatsim.errors import InputError
from pgstatsim.validation.cases import Case
from pgstatsim.validation.fields import ValidationFields

_Panel = Callable[[Axes, Sequence[Case]], None]

_COLOURS = (*COLOURS, "#882255", "#999933", "#332288", "#44aa99", "#aa4499")
_MARKERS = {"cross-validated": "o", "unfitted": "D", "fitted": "s"}


def draw_first_panel(validation: ValidationFields, ax: Axes | None) -> Axes:
    panel, cases = _panels(validation)[0]
    axes = axes_or_new(ax, (6, 6.4))
    _draw_panel(axes, panel, cases)
    return axes


def draw_all_panels(validation: ValidationFields) -> Axes:
    """Returns the first of them."""
    from matplotlib import pyplot

    panels = _panels(validation)
    figure = pyplot.figure(figsize=(5.6 * len(panels), 6.4), layout="constrained")
    for index, (panel, cases) in enumerate(panels, start=1):
        _draw_panel(figure.add_subplot(1, len(panels), index), panel, cases)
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


def _draw_panel(axes: Axes, panel: _Panel, cases: Sequence[Case]) -> None:
    panel(axes, cases)
    axes.axline((1, 1), (2, 2), color="0.4", linewidth=0.8, zorder=0)
    axes.grid(alpha=0.25)
    axes.legend(fontsize=7.5, loc="upper center", bbox_to_anchor=(0.5, -0.11), ncols=2)


def _coloured(groups: Iterable[tuple[str, str]]) -> list[tuple[str, str, str]]:
    """Each role has a marker of its own, and so can use all the colours again."""
    colours = {role: cycle(_COLOURS) for role in _MARKERS}
    return [(name, role, next(colours[role])) for name, role in groups]


def _draw_losses(axes: Axes, cases: Sequence[Case]) -> None:
    groups = dict.fromkeys((case.source, case.role) for case in cases)
    for source, role, colour in _coloured(groups):
        own = [case for case in cases if (case.source, case.role) == (source, role)]
        measured = [case.measured_loss_pct or 0 for case in own]
        lows = [case.predicted_loss_pct_low or 0 for case in own]
        highs = [case.predicted_loss_pct_high or 0 for case in own]
        axes.vlines(measured, lows, highs, color=colour, linewidth=0.7, alpha=0.6)
        predicted = [case.predicted_loss_pct or 0 for case in own]
        axes.plot(
            measured, predicted, _MARKERS[role], color=colour, ms=3.5, label=f"{source} ({role})"
        )
    _label_losses(axes, "pgstatsim, with 90% intervals", cases)


def _draw_rivals(axes: Axes, cases: Sequence[Case]) -> None:
    names = {
        "no_overhead": "no overhead",
        "constant": "a constant cost a statement",
        "scalability_law": "Universal Scalability Law",
    }
    for (rival, label), colour in zip(names.items(), (COLOURS[7], *COLOURS[1:3]), strict=True):
        own = [case for case in cases if rival in case.rivals]
        if own:
            measured = [case.measured_loss_pct or 0 for case in own]
            predicted = [_rival_loss_pct(case, rival) for case in own]
            axes.plot(measured, predicted, "x", color=colour, ms=4, label=label)
    _label_losses(axes, "Naive predictors", cases)


def _rival_loss_pct(case: Case, rival: str) -> float:
    if case.quantity != "tps":
        return case.rivals[rival]
    return 100 * (1 - case.rivals[rival] / case.rivals["no_overhead"])


def _label_losses(axes: Axes, title: str, cases: Sequence[Case]) -> None:
    top = 1.08 * max(
        max(case.measured_loss_pct or 0, case.predicted_loss_pct_high or 0) for case in cases
    )
    axes.set(title=title, xlabel="Measured loss of TPS, %", ylabel="Predicted loss of TPS, %")
    bottom = min(0, *(case.measured_loss_pct or 0 for case in cases)) - 0.04 * top
    axes.set(xlim=(bottom, top), ylim=(bottom, top))


def _draw_others(axes: Axes, cases: Sequence[Case]) -> None:
    groups = dict.fromkeys((case.quantity, case.role) for case in cases)
    for quantity, role, colour in _coloured(groups):
        own = [case for case in cases if (case.quantity, case.role) == (quantity, role)]
        measured, predicted = [case.measured for case in own], [case.predicted for case in own]
        axes.loglog(
            measured, predicted, _MARKERS[role], color=colour, ms=3.5, label=f"{quantity} ({role})"
        )
    axes.set(title="Counts, sizes, pauses and waits", xlabel="Measured", ylabel="Predicted")
