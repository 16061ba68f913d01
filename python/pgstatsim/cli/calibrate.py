"""The flags of `pgstatsim calibrate`, and its run."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import BINDIR_HELP, Parser, print_answer

EXAMPLES = {
    "Measure this machine, which takes about nine minutes:": ("pgstatsim calibrate"),
    "Get a rougher profile in a few seconds:": (
        "pgstatsim calibrate --quick --output this-machine.json"
    ),
}
MAIN_FLAGS = ("--quick", "--output", "--seconds", "--cores", "--bindir")


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--quick", action="store_true", help="Run only the microbenchmarks, without a server.")
    add("--seconds", type=float, metavar="N", help="The time for the real runs. Default: 420.")
    add("--cores", type=int, metavar="N", help="The most vCPUs that a run uses. Default: all.")
    add("--bindir", metavar="FOLDER", help=BINDIR_HELP)
    add(
        "--output",
        metavar="FILE",
        help="Where to save the profile. Default: where --machine local looks for it.",
    )


def run(options: argparse.Namespace) -> int:
    from pgstatsim.calibration.calibrate import calibrate

    calibration = calibrate(
        quick=options.quick,
        seconds=options.seconds,
        cores=options.cores,
        bindir=options.bindir,
        output=options.output,
    )
    print_answer(calibration, options)
    return 0
