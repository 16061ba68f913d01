"""What all plots share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pgstatsim.base.printable import printable
from pgstatsim.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")


def axes_or_new(ax: Axes | None, size_inches: tuple[float, float] = (7.5, 4.4)) -> Axes:
    """A new figure belongs to pyplot, so that a notebook or `plt.show()` shows it."""
    from matplotlib import pyplot
    from matplotlib.axes import Axes

    if ax is None:
        ax = pyplot.figure(figsize=size_inches, layout="constrained").add_subplot()
    if not isinstance(ax, Axes):
        raise InputError(f"ax must be one matplotlib Axes, not a {type(ax).__name__}")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def literal(text: str) -> str:
    """A user's text for a label, where two dollar signs would make a formula."""
    return printable(text).replace("$", r"\$")


def set_title(axes: Axes, title: str) -> None:
    axes.set_title(literal(title), loc="left", fontsize=10)
