"""The flags of `pgstatsim inspect`, and its run."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import Parser, print_answer
from pgstatsim.inspecting.run import read

EXAMPLES = {
    "Check what was found in a file of benchmark runs:": ("pgstatsim inspect master.txt"),
    "Check an export of the view:": ("pgstatsim inspect view.csv"),
}
MAIN_FLAGS = ("--column",)


def add_arguments(parser: Parser) -> None:
    parser.usage = "FILE [flags]"
    parser.add_argument(
        "file",
        metavar="FILE",
        help="Benchmark results or a folder of them, an export of a statistics view, lscpu's "
        "output, settings, a machine profile, a scenario or a stored result; - for standard input.",
    )
    parser.add_argument(
        "--column", metavar="NAME", help="The column that holds the result, in a table of runs."
    )
    parser.epilog = "The kind of file is found from its content. Query texts are never shown."


def run(options: argparse.Namespace) -> int:
    print_answer(read(options.file, column=options.column), options)
    return 0
