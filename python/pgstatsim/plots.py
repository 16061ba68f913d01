"""What all plots share: colours, and how they are saved."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from pgstatsim.errors import InputError
from pgstatsim.output_file import check_writable, whole_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")

_FORMATS = (".png", ".svg", ".pdf")


def check_plot_path(path: Path) -> None:
    """Refuse a path that cannot take a plot, before the work that fills it."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError.at(str(path), f"a plot's name must end in {', '.join(_FORMATS)}")
    check_writable(path)


def save_figure(figure: Figure, path: Path) -> None:
    check_plot_path(path)
    with whole_file(path) as stream:
        figure.savefig(stream, format=path.suffix[1:].lower(), dpi=130)
