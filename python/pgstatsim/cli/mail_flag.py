"""The flag --mail, which compare and measure have."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING

from pgstatsim.cli.parser import print_answer
from pgstatsim.errors import InputError

if TYPE_CHECKING:
    from pgstatsim.comparison.result import Comparison


def add_mail_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mail",
        action="store_true",
        help="Print plain text for a mail, with the setup and each run.",
    )


def check_mail_flag(options: argparse.Namespace) -> None:
    if options.json and options.mail:
        raise InputError("--json and --mail are two forms of the answer; give only one")


def print_comparison(comparison: Comparison, options: argparse.Namespace) -> None:
    if not options.mail:
        print_answer(comparison, options)
        return
    print(comparison.to_mail())
    if sys.stderr.isatty() and not (comparison.setup.hardware and comparison.setup.settings):
        print(
            "pgstatsim: the mail lacks the hardware or the settings; to add them, give lscpu's "
            "output and postgresql.conf, each with --setup",
            file=sys.stderr,
        )
