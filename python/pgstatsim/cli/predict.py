"""Predict what statistics cost on a server with a workload, and why."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import print_json
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.cli.scenario_flags import add_scenario_flags, input_files, read_scenario
from pgstatsim.predicting.run import predict

_EXAMPLE_NOTE = (
    "This is the default scenario: 1,000 recurring queries. Try --distinct-ratio 0.1, or --help."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [SCENARIO.toml] [flags]"
    parser.add_argument(
        "scenario", nargs="?", metavar="SCENARIO.toml", help="A scenario file. Flags win over it."
    )
    add_plot_flag(parser, "the loss by cause")
    add_scenario_flags(parser)


def run(options: argparse.Namespace) -> int:
    scenario = read_scenario(options, options.scenario)
    check_plot_flag(options, input_files(options, [scenario]))
    prediction = predict(scenario)
    save_plot(options, prediction.plot)
    if options.json:
        print_json(prediction.to_dict())
    else:
        print(prediction if prediction.scenario else f"{prediction}\n\n{_EXAMPLE_NOTE}")
    return 0
