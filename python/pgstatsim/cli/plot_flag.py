"""The flag --plot, which several commands have."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from pgstatsim.errors import InputError
from pgstatsim.storage.output_file import check_output, whole_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FORMATS = (".png", ".svg", ".pdf")


def add_plot_flag(parser: argparse.ArgumentParser, subject: str) -> None:
    parser.add_argument("--plot", metavar="FILE", help=f"Draw {subject}, as PNG, SVG or PDF.")


def check_plot_flag(options: argparse.Namespace, other_files: Iterable[object]) -> None:
    """Refuse a path that cannot take a plot, before the work that fills it."""
    if options.plot is None:
        return
    if Path(options.plot).suffix.lower() not in _FORMATS:
        raise InputError.at(options.plot, f"a plot's name must end in {', '.join(_FORMATS)}")
    check_output(options.plot, other_files)


def save_plot(options: argparse.Namespace, draw: Callable[[], Axes]) -> None:
    if options.plot is None:
        return
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    figure = draw().get_figure(root=True)
    assert figure is not None
    try:
        with whole_file(options.plot) as stream:
            figure.savefig(stream, format=Path(options.plot).suffix[1:].lower(), dpi=130)
    finally:
        pyplot.close(figure)
