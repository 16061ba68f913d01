"""Show every measured case beside its prediction."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from pgstatsim.cli.parser import print_answer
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
    add = parser.add_argument_group("on this machine").add_argument
    add("--live", action="store_true", help="Predict random scenarios, and then measure them.")
    add("--scenarios", type=int, metavar="N", help="How many. Default: 12.")
    add("--seconds", type=float, metavar="N", help="The time for each. Default: 30.")
    add("--seed", type=int, metavar="N", help="Of the draw. Default: a new one, which is named.")
    add("--machine", metavar="NAME|FILE", help="The profile that predicts. Default: local.")
    add("--bindir", metavar="FOLDER", help="PostgreSQL's programs. Default: those that are found.")


def run(options: argparse.Namespace) -> int:
    if options.plot is not None:
        from pgstatsim.plots import check_plot_path

        check_plot_path(Path(options.plot))
    if sys.stderr.isatty() and not options.live:
        print("Simulating the measured cases; all of them take about a minute.", file=sys.stderr)
    validation = validate(
        sources=options.source,
        live=options.live,
        scenarios=options.scenarios,
        seconds=options.seconds,
        seed=options.seed,
        machine=options.machine,
        bindir=options.bindir,
    )
    if options.plot is not None:
        from pgstatsim.plots import save_figure
        from pgstatsim.validation.plot import draw

        save_figure(draw(validation), Path(options.plot))
    print_answer(validation, options)
    return 0
