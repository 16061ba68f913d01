"""The flags of `pgstatsim measure`, and its run."""

from __future__ import annotations

import argparse

from pgstatsim.cli.help_page import Topic
from pgstatsim.cli.mail_flag import add_mail_flag, check_mail_flag, print_comparison
from pgstatsim.cli.parser import BINDIR_HELP, Parser, add_margin_flag, print_answer
from pgstatsim.cli.scenario_flags import add_scenario_flags, read_scenario
from pgstatsim.errors import InputError
from pgstatsim.live.measurable import BUILT_IN_SCRIPTS, MEASURABLE

_CHANGES = "SETTING=VALUE"
_OF_A_RUN = ("base", "candidate", "shared", "seconds", "script", "init", "bindir", "output", "mail")
EXAMPLES = {
    "Measure what pg_stat_statements costs on this machine:": (
        "pgstatsim measure --workload select-only --seconds 60"
    ),
    "Compare two builds of PostgreSQL:": (
        "pgstatsim measure --base bindir=/opt/master/bin --candidate bindir=/opt/patched/bin "
        "--workload select-only"
    ),
    "Compare two settings while a fifth of the statements are new queries:": (
        "pgstatsim measure --base max=1000 --candidate max=20000 --distinct-ratio 0.2"
    ),
}
MAIN_FLAGS = (
    *("--base", "--candidate", "--workload", "--cores"),
    *("--clients", "--seconds", "--output", "--mail"),
)
_REWORDED = {
    "workload": {
        "metavar": "|".join(BUILT_IN_SCRIPTS),
        "help": "One of pgbench's built-in scripts. Default: selects by primary key, as the flags "
        "of --help workload describe them.",
    },
    "cores": {"help": "How many vCPUs the servers and pgbench may use. Default: all."},
    "clients": {"help": "How many connections pgbench opens. Default: twice the cores."},
    "scale": {"help": "The scale of pgbench's tables, as for pgbench -i -s. Default: 1."},
    "machine": {
        "help": "The profile for the prediction that stands beside the measurement. Default: "
        "local if you have calibrated, and otherwise lab-zen4."
    },
}


def add_arguments(parser: Parser) -> None:
    parser.usage = "[SCENARIO.toml] [--base SETTING=VALUE] [--candidate SETTING=VALUE] [flags]"
    add = parser.add_argument
    add("scenario", nargs="?", metavar="SCENARIO.toml", help="The workload, as for predict.")
    add(
        "--base",
        action="append",
        metavar=_CHANGES,
        help="The settings of the base server, with commas between them. bindir=FOLDER names "
        "another build. Default: preload=off, which leaves pg_stat_statements out.",
    )
    add(
        "--candidate",
        action="append",
        metavar=_CHANGES,
        help="The settings of a server to compare with the base. Repeat the flag for more "
        "servers. Default: pg_stat_statements with its default settings.",
    )
    add(
        "--seconds",
        type=float,
        metavar="N",
        help="How long to measure. Default: until there is a verdict.",
    )
    add("--output", metavar="FOLDER", help="Where to save the rounds. Default: a new folder.")
    add_mail_flag(parser)

    add = parser.topic(Topic("experiment", "How the experiment runs"))
    add("--shared", action="append", default=[], metavar=_CHANGES, help="Settings of all servers.")
    add_margin_flag(add)
    add(
        "--method",
        default="auto",
        metavar="auto|slices|runs",
        help="Take turns in short slices, or in whole runs. Default: slices, unless they would "
        "mislead.",
    )
    add("--bindir", metavar="FOLDER", help=BINDIR_HELP)

    add = parser.topic(Topic("scripts", "Scripts for pgbench"))
    add("--script", metavar="FILE", help="Run this pgbench script as the workload.")
    add("--init", metavar="FILE", help="The SQL that makes the tables of that script.")
    add("--write-scripts", metavar="FOLDER", help="Only write the workload out for pgbench.")
    add_scenario_flags(parser, only=MEASURABLE, reworded=_REWORDED)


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
