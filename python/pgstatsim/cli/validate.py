"""Show every measured case beside its prediction."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from pgstatsim.cli.parser import print_json
from pgstatsim.validation.run import validate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--source",
        action="append",
        metavar="NAME",
        help="Only the sources whose names start like this, such as lab or c7i_waits.",
    )
    parser.add_argument(
        "--plot", metavar="FILE", help="Draw predicted against measured, as PNG, SVG or PDF."
    )


def run(options: argparse.Namespace) -> int:
    if options.plot is not None:
        from pgstatsim.plots import check_plot_path

        check_plot_path(Path(options.plot))
    if sys.stderr.isatty():
        print("Simulating the measured cases; all of them take about a minute.", file=sys.stderr)
    validation = validate(sources=options.source)
    if options.plot is not None:
        from pgstatsim.plots import save_figure
        from pgstatsim.validation.plot import draw

        save_figure(draw(validation), Path(options.plot))
    if options.json:
        print_json(validation.to_dict())
    else:
        print(validation)
    return 0
