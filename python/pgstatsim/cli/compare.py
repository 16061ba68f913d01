"""Say whether the difference between benchmark runs is real."""

from __future__ import annotations

import argparse

from pgstatsim.cli.mail_flag import add_mail_flag, check_mail_flag, print_comparison
from pgstatsim.cli.parser import add_margin_flag
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.cli.scenario_flags import add_scenario_flags, input_files, read_scenario
from pgstatsim.comparison.fields import deciding_deltas
from pgstatsim.comparison.grouping import FIELDS
from pgstatsim.comparison.run import compare
from pgstatsim.errors import InputError

_VERDICT_FOUND = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s BASE [CANDIDATE ...] [flags]"
    add = parser.add_argument
    add("base", metavar="BASE", help="A file or folder of runs, or - for standard input.")
    add(
        "candidates",
        metavar="CANDIDATE",
        nargs="+",
        default=[],
        help="The same. Without one, BASE holds all sides, and the first is the base.",
    ).required = False  # With nargs="*", no flag could stand between the sides.
    add_margin_flag(parser)
    add(
        "--paired",
        action=argparse.BooleanOptionalAction,
        help="Whether the sides' runs belong together in order. Default: only if they clearly do.",
    )
    add("--noise", type=float, metavar="PCT", help="The standard deviation of one run, if known.")
    add(
        "--control",
        nargs="+",
        metavar="FILE",
        help="A repeat of the base, or two sides that should be alike. Their scatter is the noise.",
    )
    add("--lower-is-better", action="store_true", help="Bare numbers are times, not rates.")
    add("--column", metavar="NAME", help="The column of a table to compare.")
    add("--by", metavar="NAME", help="In one file: the column, or heading, that tells the sides.")
    add(
        "--ignore",
        action="append",
        default=[],
        choices=FIELDS,
        help="Let like runs differ in this.",
    )
    add(
        "--scenario",
        metavar="FILE",
        help="Hold the change against this scenario's prediction. Its flags, below, do so too.",
    )
    add_plot_flag(parser, "the runs and intervals")
    add_mail_flag(parser)
    add(
        "--setup",
        action="append",
        default=[],
        metavar="FILE",
        help="For the mail: the output of lscpu, or the server's settings. Give it once for each.",
    )
    add(
        "--fail-on",
        action="append",
        default=[],
        choices=("slower", "faster", "inconclusive"),
        help="Exit with status 1 on this verdict.",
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
