"""The flags of `pgstatsim advise`, and its run."""

from __future__ import annotations

import argparse

from pgstatsim.cli.help_page import Topic
from pgstatsim.cli.parser import Parser, print_answer
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.cli.scenario_flags import (
    SCENARIO_HELP,
    add_scenario_flags,
    input_files,
    read_scenario,
)
from pgstatsim.cli.topics import refused_by_advice
from pgstatsim.storage.output_file import check_output

EXAMPLES = {
    "Judge what capture has saved, and write a report:": (
        "pgstatsim advise today/scenario.toml --html report.html"
    ),
    "Judge exports of pg_stat_statements and pg_stat_statements_info:": (
        "pgstatsim advise --workload view.csv --info info.csv --machine db.r6g.4xlarge"
    ),
    "Judge the figures on a dashboard:": (
        "pgstatsim advise --machine db.r6g.4xlarge --rate 12000 --observed-cpu-pct 35 "
        "--observed-deallocs-per-s 2"
    ),
}
MAIN_FLAGS = (
    *("--machine", "--workload", "--info", "--rate"),
    *("--observed-cpu-pct", "--observed-deallocs-per-s", "--html", "--plot", "--show-queries"),
)


def add_arguments(parser: Parser) -> None:
    parser.usage = "[SCENARIO.toml] [flags]"
    add = parser.add_argument
    add("scenario", nargs="?", metavar="SCENARIO.toml", help=SCENARIO_HELP)
    add("--html", metavar="FILE", help="Write a report with charts to this file.")
    add_plot_flag(parser, "what each remedy would do")
    add("--show-queries", action="store_true", help="Show one query text for each family.")
    add = parser.topic(Topic("budget", "Finding the smallest pg_stat_statements.max that will do"))
    add("--budget-pct", type=float, metavar="PCT", help="The most capacity that may be lost.")
    add("--max-pause-ms", type=float, metavar="MS", help="The longest pause that is acceptable.")
    add_scenario_flags(parser, hidden=refused_by_advice())


def run(options: argparse.Namespace) -> int:
    from pgstatsim.advice.run import advise

    scenario = read_scenario(options, options.scenario)
    inputs = input_files(options, [scenario])
    check_plot_flag(options, inputs)
    if options.html is not None:
        check_output(options.html, [*inputs, options.plot])
    advice = advise(
        scenario,
        budget_pct=options.budget_pct,
        max_pause_ms=options.max_pause_ms,
        show_queries=options.show_queries,
    )
    save_plot(options, advice.plot)
    if options.html is not None:
        advice.save_html(options.html)
    print_answer(advice, options)
    return 0
