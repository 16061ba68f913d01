"""Show every measured case beside its prediction."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import print_answer
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.validation.run import validate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--source",
        action="append",
        metavar="NAME",
        help="Only the sources whose names start like this, such as lab or c7i_waits.",
    )
    add_plot_flag(parser, "predicted against measured")
    add = parser.add_argument_group("on this machine").add_argument
    add("--live", action="store_true", help="Predict random scenarios, and then measure them.")
    add("--scenarios", type=int, metavar="N", help="How many. Default: 12.")
    add("--seconds", type=float, metavar="N", help="The time for each. Default: 30.")
    add("--seed", type=int, metavar="N", help="Of the draw. Default: a new one, which is named.")
    add("--machine", metavar="NAME|FILE", help="The profile that predicts. Default: local.")
    add("--bindir", metavar="FOLDER", help="PostgreSQL's programs. Default: those that are found.")


def run(options: argparse.Namespace) -> int:
    check_plot_flag(options, [options.machine])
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
        from pgstatsim.validation.plot import draw_all_panels

        save_plot(options, lambda: draw_all_panels(validation))
    print_answer(validation, options)
    return 0
