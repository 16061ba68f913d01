"""The flags of `pgstatsim validate`, and its run."""

from __future__ import annotations

import argparse

from pgstatsim.cli.help_page import Topic
from pgstatsim.cli.parser import BINDIR_HELP, Parser, print_answer
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.validation.run import validate

EXAMPLES = {
    "Predict every measurement that ships with pgstatsim, and draw the result:": (
        "pgstatsim validate --plot validation.png"
    ),
    "After calibrate, test the predictions on this machine:": ("pgstatsim validate --live"),
}
MAIN_FLAGS = ("--source", "--plot", "--live")


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--source",
        action="append",
        metavar="NAME",
        help="Take only the sources whose names start like this, such as lab or c7i_waits.",
    )
    add_plot_flag(parser, "predicted against measured")
    add = parser.topic(Topic("live", "Testing on this machine"))
    add("--live", action="store_true", help="Predict random scenarios, and then measure them here.")
    add("--scenarios", type=int, metavar="N", help="How many scenarios to draw. Default: 12.")
    add("--seconds", type=float, metavar="N", help="How long to measure each. Default: 30.")
    add("--seed", type=int, metavar="N", help="The seed of the draw. Default: a new one.")
    add("--machine", metavar="NAME|FILE", help="The profile that predicts. Default: local.")
    add("--bindir", metavar="FOLDER", help=BINDIR_HELP)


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
