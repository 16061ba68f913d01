"""Show what is read from a file."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import print_answer
from pgstatsim.inspecting.run import read


def add_arguments(parser: argparse.ArgumentParser) -> None:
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
