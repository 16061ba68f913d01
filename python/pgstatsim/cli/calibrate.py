"""Measure the costs of this machine, for --machine local."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import print_answer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--quick", action="store_true", help="Only microbenchmarks: no server, and a few seconds.")
    add("--seconds", type=float, metavar="N", help="The time for real runs. Default: 450.")
    add("--cores", type=int, metavar="N", help="The most vCPUs that a run uses. Default: all.")
    add("--bindir", metavar="FOLDER", help="PostgreSQL's programs. Default: those that are found.")
    add("--output", metavar="FILE", help="For the profile. Default: where --machine local looks.")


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
