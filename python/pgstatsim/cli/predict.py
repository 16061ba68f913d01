"""The flags of `pgstatsim predict`, and its run."""

from __future__ import annotations

import argparse

from pgstatsim.cli.help_page import paragraph
from pgstatsim.cli.parser import Parser, print_answer
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.cli.scenario_flags import (
    SCENARIO_HELP,
    add_scenario_flags,
    input_files,
    read_scenario,
)
from pgstatsim.predicting.run import predict

_EXAMPLE_NOTE = (
    "This is the default scenario: 1,000 recurring queries. Try --distinct-ratio 0.1, or --help."
)
EXAMPLES = {
    "A tenth of the statements are new queries, on 32 vCPUs:": (
        "pgstatsim predict --machine c7i.8xlarge --distinct-ratio 0.1"
    ),
    "Your server runs 12,000 statements a second at 35% CPU. Triple the load:": (
        "pgstatsim predict --machine db.r6g.4xlarge --rate 12000 --observed-cpu-pct 35 "
        "--load-factor 3"
    ),
    "Price one setting on a captured server:": (
        "pgstatsim predict today/scenario.toml --track-planning on --against track_planning=off"
    ),
}
MAIN_FLAGS = (
    *("--machine", "--clients", "--distinct-ratio", "--max"),
    *("--rate", "--observed-cpu-pct", "--load-factor", "--against", "--plot"),
)


def add_arguments(parser: Parser) -> None:
    parser.usage = "[SCENARIO.toml] [flags]"
    parser.add_argument("scenario", nargs="?", metavar="SCENARIO.toml", help=SCENARIO_HELP)
    add_plot_flag(parser, "the loss by cause")
    add_scenario_flags(parser)


def run(options: argparse.Namespace) -> int:
    scenario = read_scenario(options, options.scenario)
    check_plot_flag(options, input_files(options, [scenario]))
    prediction = predict(scenario)
    save_plot(options, prediction.plot)
    print_answer(prediction, options)
    if not options.json and not prediction.scenario:
        print(f"\n{paragraph(_EXAMPLE_NOTE)}")
    return 0
