"""Say whether pg_stat_statements hurts a server, and what to change."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import print_answer
from pgstatsim.cli.scenario_flags import add_scenario_flags, input_files, read_scenario
from pgstatsim.storage.output_file import check_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [SCENARIO.toml] [--workload FILE --info FILE] [flags]"
    add = parser.add_argument
    add("scenario", nargs="?", metavar="SCENARIO.toml", help="A scenario, such as capture writes.")
    add("--budget-pct", type=float, metavar="PCT", help="Find the smallest max within this loss.")
    add("--max-pause-ms", type=float, metavar="MS", help="And within pauses of this length.")
    add("--html", metavar="FILE", help="Write a report with charts.")
    add("--show-queries", action="store_true", help="Show a query text for each family.")
    add_scenario_flags(parser)


def run(options: argparse.Namespace) -> int:
    from pgstatsim.advice.run import advise

    scenario = read_scenario(options, options.scenario)
    if options.html is not None:
        check_output(options.html, input_files(options, [scenario]))
    advice = advise(
        scenario,
        budget_pct=options.budget_pct,
        max_pause_ms=options.max_pause_ms,
        show_queries=options.show_queries,
    )
    if options.html is not None:
        advice.save_html(options.html)
    print_answer(advice, options)
    return 0
