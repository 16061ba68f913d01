"""Draw a stretch of simulated time, with a lane for each backend."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import print_answer
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.cli.scenario_flags import add_scenario_flags, input_files, read_scenario
from pgstatsim.timelines.run import timeline


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [SCENARIO.toml] --plot FILE [flags]"
    add = parser.add_argument
    add("scenario", nargs="?", metavar="SCENARIO.toml", help="A scenario file. Flags win over it.")
    add_plot_flag(parser, "the lanes")
    add("--around", default="eviction", metavar="eviction|compaction", help="Default: eviction.")
    add("--duration-ms", type=float, metavar="MS", help="Default: a few times that pause.")
    add("--backends", type=int, default=32, metavar="N", help="How many to show. Default: 32.")
    add_scenario_flags(parser)


def run(options: argparse.Namespace) -> int:
    scenario = read_scenario(options, options.scenario)
    check_plot_flag(options, input_files(options, [scenario]))
    answer = timeline(
        scenario, around=options.around, duration_ms=options.duration_ms, backends=options.backends
    )
    save_plot(options, answer.plot)
    print_answer(answer, options)
    return 0
