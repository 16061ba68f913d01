"""The commands, and their parsers."""

from __future__ import annotations

from importlib import import_module

from pgstatsim.cli.parser import Parser

# Each is a module of this package, which is imported only if it is the one to run. It has EXAMPLES,
# MAIN_FLAGS, add_arguments() and run().
COMMANDS = {
    "capture": "Save a live server's statistics, without changing anything there.",
    "advise": "Say whether pg_stat_statements hurts a server, and what to change.",
    "fleet": "Rank many servers by risk, and say when to alert.",
    "predict": "Predict what statistics cost on a server, and explain why.",
    "sweep": "Repeat a prediction over machines, settings or loads.",
    "timeline": "Draw what the simulated backends do during one pause.",
    "compare": "Say whether a difference between benchmark runs is real.",
    "measure": "Benchmark builds or settings on throw-away servers, with little noise.",
    "calibrate": "Measure the costs of this machine, for --machine local.",
    "validate": "Show how far predictions are from real measurements.",
    "inspect": "Show what is read from a file.",
    "machines": "List the machines that have a profile.",
}


def parser_of(name: str) -> Parser:
    command = import_module(f"pgstatsim.cli.{name}")
    parser = Parser(prog=f"pgstatsim {name}", description=COMMANDS[name])
    parser.examples = command.EXAMPLES
    parser.main_flags = (*command.MAIN_FLAGS, "--json")
    command.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="Print the answer as JSON.")
    parser.set_defaults(run=command.run)
    return parser
