"""An argument parser whose complaints are one line, and name the nearest flag."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from pgstatsim import _core
from pgstatsim.display.result import Result, as_json
from pgstatsim.errors import InputError


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later flag makes it ambiguous.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")

    def actions(self) -> list[argparse.Action]:
        return self._actions

    def flags(self) -> list[str]:
        return [flag for action in self._actions for flag in action.option_strings]

    def parse_options(self, arguments: Sequence[str]) -> argparse.Namespace:
        flags = self.flags()
        for argument in arguments:
            if argument == "--":
                break
            flag = argument.partition("=")[0]
            if flag.startswith("-") and flag.lstrip("-")[:1].isalpha() and flag not in flags:
                if flag in ("-inf", "-nan"):
                    continue
                long_flags = [known for known in flags if known.startswith("--")]
                nearest = _core.nearest_name("--" + ascii(flag.lstrip("-"))[1:-1], long_flags)
                raise InputError(f"unknown flag {flag}; did you mean {nearest}?")
        return self.parse_args(arguments)


def add_margin_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--margin",
        type=float,
        default=2,
        metavar="PCT",
        help="Smaller changes count as equivalent. Default: 2.",
    )


def print_json(answer: object) -> None:
    print(as_json(answer))


def print_answer(answer: Result, options: argparse.Namespace) -> None:
    if options.json:
        print_json(answer.to_dict())
    else:
        print(answer)
