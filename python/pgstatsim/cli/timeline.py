"""The flags of `pgstatsim timeline`, and its run."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import Parser, print_answer
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.cli.scenario_flags import (
    SCENARIO_HELP,
    add_scenario_flags,
    input_files,
    read_scenario,
)
from pgstatsim.timelines.run import timeline

EXAMPLES = {
    "Watch the backends queue behind one eviction:": (
        "pgstatsim timeline --machine c7i.8xlarge --distinct-ratio 0.1 --plot timeline.png"
    ),
    "Watch a captured server compact its file of query texts:": (
        "pgstatsim timeline today/scenario.toml --around compaction --plot timeline.png"
    ),
}
MAIN_FLAGS = ("--plot", "--machine", "--distinct-ratio", "--around", "--duration-ms", "--backends")


def add_arguments(parser: Parser) -> None:
    parser.usage = "[SCENARIO.toml] --plot FILE [flags]"
    add = parser.add_argument
    add("scenario", nargs="?", metavar="SCENARIO.toml", help=SCENARIO_HELP)
    add_plot_flag(parser, "a lane for each backend")
    add(
        "--around",
        default="eviction",
        metavar="eviction|compaction",
        help="The kind of pause to watch. Default: eviction.",
    )
    add(
        "--duration-ms",
        type=float,
        metavar="MS",
        help="How long to watch. Default: a few times as long as the pause.",
    )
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
