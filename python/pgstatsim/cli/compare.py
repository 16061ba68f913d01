"""Say whether the difference between benchmark runs is real."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import add_margin_flag, print_json
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.cli.scenario_flags import add_scenario_flags, input_files, read_scenario
from pgstatsim.comparison.fields import deciding_deltas
from pgstatsim.comparison.grouping import FIELDS
from pgstatsim.comparison.run import compare
from pgstatsim.errors import InputError

_VERDICT_FOUND = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s BASE CANDIDATE [CANDIDATE ...] [flags]"
    add = parser.add_argument
    add("base", metavar="BASE", help="A file or folder of runs, or - for standard input.")
    add("candidates", metavar="CANDIDATE", nargs="+", help="The same.")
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
    add("--mail", action="store_true", help="Print plain text to paste into a mail.")
    add(
        "--fail-on",
        action="append",
        default=[],
        choices=("slower", "faster", "inconclusive"),
        help="Exit with status 1 on this verdict.",
    )
    add_scenario_flags(parser)


def run(options: argparse.Namespace) -> int:
    from pgstatsim.comparison.text import describe_for_mail

    if options.json and options.mail:
        raise InputError("--json and --mail are two forms of the answer; give only one")
    control = options.control
    if control is not None and len(control) > 2:
        raise InputError("--control takes one file or two; put it after BASE and CANDIDATE")
    scenario = read_scenario(options, options.scenario)
    sides = [options.base, *options.candidates, *(control or ())]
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
        scenario=scenario if scenario or options.scenario else None,
    )
    save_plot(options, comparison.plot)
    if options.json:
        print_json(comparison.to_dict())
    else:
        print(describe_for_mail(comparison) if options.mail else comparison)
    fails = any(delta.verdict in options.fail_on for delta in deciding_deltas(comparison))
    return _VERDICT_FOUND if fails else 0
