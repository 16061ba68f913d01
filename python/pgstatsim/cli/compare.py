"""The flags of `pgstatsim compare`, and its run."""

from __future__ import annotations

import argparse

from pgstatsim.cli.help_page import Topic
from pgstatsim.cli.mail_flag import add_mail_flag, check_mail_flag, print_comparison
from pgstatsim.cli.parser import Parser, add_margin_flag
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.cli.scenario_flags import add_scenario_flags, input_files, read_scenario
from pgstatsim.comparison.fields import deciding_deltas
from pgstatsim.comparison.grouping import FIELDS
from pgstatsim.comparison.run import compare
from pgstatsim.errors import InputError

_VERDICT_FOUND = 1
EXAMPLES = {
    "Compare two files of pgbench's output:": ("pgstatsim compare master.txt patched.txt"),
    "The runs alternated. Draw them, and write a mail for pgsql-hackers:": (
        "pgstatsim compare master.txt patched.txt --paired --plot runs.png --mail"
    ),
    "Fail a CI job if the patch is slower:": (
        "pgstatsim compare master.txt patched.txt --fail-on slower"
    ),
}
MAIN_FLAGS = ("--paired", "--margin", "--plot", "--mail", "--fail-on")


def add_arguments(parser: Parser) -> None:
    parser.usage = "BASE [CANDIDATE ...] [flags]"
    add = parser.add_argument
    add("base", metavar="BASE", help="A file or folder of runs, or - for standard input.")
    add(
        "candidates",
        metavar="CANDIDATE",
        nargs="+",
        default=[],
        help="The runs to compare with the base. Without any, BASE must hold all sides.",
    ).required = False  # With nargs="*", no flag could stand between the sides.
    add_margin_flag(add)
    add(
        "--paired",
        action=argparse.BooleanOptionalAction,
        help="Pair the first run of each side, then the second, and so on. Default: only if the "
        "runs clearly belong together.",
    )
    add_plot_flag(parser, "the runs and intervals")
    add_mail_flag(parser)
    add(
        "--fail-on",
        action="append",
        default=[],
        choices=("slower", "faster", "inconclusive"),
        help="Exit with status 1 on this verdict.",
    )

    add = parser.topic(Topic("reading", "Reading the runs"))
    add("--lower-is-better", action="store_true", help="Take bare numbers for times, not rates.")
    add("--column", metavar="NAME", help="The column of a table to compare.")
    add(
        "--by", metavar="NAME", help="The column or heading that tells the sides of one file apart."
    )
    add(
        "--ignore",
        action="append",
        default=[],
        choices=FIELDS,
        help="Compare runs even if they differ in this.",
    )
    add(
        "--setup",
        action="append",
        default=[],
        metavar="FILE",
        help="The output of lscpu, or the server's settings, for the mail. Give it once for each.",
    )

    add = parser.topic(Topic("noise", "Judging a single run on each side"))
    add("--noise", type=float, metavar="PCT", help="The standard deviation of one run, if known.")
    add(
        "--control",
        nargs="+",
        metavar="FILE",
        help="A repeat of the base, or two sides that should be alike. Their scatter is the noise.",
    )

    parser.topic(Topic("prediction", "Checking the change against a prediction"))(
        "--scenario",
        metavar="FILE",
        help="Predict this scenario, and say whether the runs agree. Any flag of predict, such as "
        "--machine, also asks for that.",
    )
    add_scenario_flags(parser)


def run(options: argparse.Namespace) -> int:
    check_mail_flag(options)
    control = options.control
    if control is not None and len(control) > 2:
        raise InputError("--control takes one file or two; put it after BASE and CANDIDATE")
    scenario = read_scenario(options, options.scenario)
    sides = [options.base, *options.candidates, *(control or ()), *options.setup]
    check_plot_flag(options, [*sides, *input_files(options, [scenario])])
    comparison = compare(
        options.base,
        *options.candidates,
        margin=options.margin,
        paired=options.paired,
        noise=options.noise,
        control=control and (tuple(control) if len(control) == 2 else control[0]),
        lower_is_better=options.lower_is_better,
        column=options.column,
        ignore=options.ignore,
        by=options.by,
        setup=options.setup,
        scenario=scenario if scenario or options.scenario else None,
    )
    save_plot(options, comparison.plot)
    print_comparison(comparison, options)
    fails = any(delta.verdict in options.fail_on for delta in deciding_deltas(comparison))
    return _VERDICT_FOUND if fails else 0
