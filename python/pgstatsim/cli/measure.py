"""Compare throw-away PostgreSQL servers under pgbench, with little noise."""

from __future__ import annotations

import argparse

from pgstatsim.cli.mail_flag import add_mail_flag, check_mail_flag, print_comparison
from pgstatsim.cli.parser import add_margin_flag, print_answer
from pgstatsim.cli.scenario_flags import add_scenario_flags, read_scenario
from pgstatsim.errors import InputError
from pgstatsim.live.measurable import MEASURABLE

_CHANGES = "SETTING=VALUE"
_OF_A_RUN = ("base", "candidate", "shared", "seconds", "script", "init", "bindir", "output", "mail")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--base SETTING=VALUE] [--candidate SETTING=VALUE] [flags]"
    add = parser.add_argument
    add("scenario", nargs="?", metavar="SCENARIO.toml", help="The workload, as for predict.")
    add(
        "--base",
        action="append",
        metavar=_CHANGES,
        help="Settings of the base, with commas between; also preload=off, or bindir=FOLDER for "
        "another build. Default: preload=off.",
    )
    add(
        "--candidate",
        action="append",
        metavar=_CHANGES,
        help="The same for a candidate. Repeat it for more arms. Default: the module as it comes.",
    )
    add("--shared", action="append", default=[], metavar=_CHANGES, help="Settings of all arms.")
    add(
        "--seconds",
        type=float,
        metavar="N",
        help="A fixed measuring time. Default: until the verdict is in.",
    )
    add_margin_flag(parser)
    add(
        "--method",
        default="auto",
        metavar="auto|slices|runs",
        help="Short slices, or whole alternating runs. Default: slices unless they would mislead.",
    )
    add("--script", metavar="FILE", help="A pgbench script of your own as the workload.")
    add("--init", metavar="FILE", help="SQL that makes its tables.")
    add("--bindir", metavar="FOLDER", help="PostgreSQL's programs. Default: those that are found.")
    add("--output", metavar="FOLDER", help="For the rounds. Default: a new one, which is named.")
    add("--write-scripts", metavar="FOLDER", help="Only write the workload out for pgbench.")
    add_mail_flag(parser)
    add_scenario_flags(parser, only=MEASURABLE)


def run(options: argparse.Namespace) -> int:
    check_mail_flag(options)
    scenario = read_scenario(options, options.scenario)
    if options.write_scripts is not None:
        from pgstatsim.measuring.written_scripts import write_scripts

        for flag in _OF_A_RUN:
            if getattr(options, flag):
                raise InputError(f"--write-scripts runs nothing, so it takes no --{flag}")
        print_answer(write_scripts(scenario, options.write_scripts), options)
        return 0
    from pgstatsim.measuring.run import measure

    measurement = measure(
        scenario,
        base=",".join(options.base or ["preload=off"]),
        candidate=options.candidate or "",
        shared=",".join(options.shared),
        seconds=options.seconds,
        margin=options.margin,
        method=options.method,
        script=options.script,
        init=options.init,
        bindir=options.bindir,
        output=options.output,
    )
    print_comparison(measurement, options)
    return 0
