"""An argument parser whose complaints are one line, and name the nearest flag."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from pgstatsim import _core
from pgstatsim.cli.help_page import HelpPage, Topic
from pgstatsim.display.result import Result, as_json, document_of
from pgstatsim.display.terminal import show
from pgstatsim.errors import InputError

BINDIR_HELP = "The folder of PostgreSQL's programs. Default: that of pg_config, or the PATH."


class _ShowHelp(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,  # noqa: ARG002
        topic: str | Sequence[Any] | None,
        option_string: str | None = None,  # noqa: ARG002
    ) -> NoReturn:
        assert isinstance(parser, Parser)
        print(parser.help_page().of_topic(str(topic)) or parser.format_help(), end="")
        parser.exit()


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later flag makes it ambiguous.
        super().__init__(allow_abbrev=False, add_help=False, **options)
        self.add_argument("-h", "--help", action=_ShowHelp, nargs="?", help=argparse.SUPPRESS)
        #: Command lines, by what each is for.
        self.examples: Mapping[str, str] = {}
        #: Those that most people need, which the help shows first.
        self.main_flags: Sequence[str] = ()
        self._topics: dict[Topic, list[argparse.Action]] = {}

    def topic(self, topic: Topic) -> Callable[..., argparse.Action]:
        """Return an `add_argument` whose flags the help lists under `topic`."""

        def add(*names: str, **options: Any) -> argparse.Action:
            action = self.add_argument(*names, **options)
            self._topics.setdefault(topic, []).append(action)
            return action

        return add

    def help_page(self) -> HelpPage:
        return HelpPage(
            prog=self.prog,
            usage=self.usage or "[flags]",
            description=self.description or "",
            examples=self.examples,
            main_flags=self.main_flags,
            actions=self._actions,
            topics=self._topics,
            epilog=self.epilog,
        )

    def format_help(self) -> str:
        return self.help_page().overview()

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
                if not flag.startswith("--") and len(flag) == len("-U"):
                    self.error(f"unknown flag {flag}, and no flag has a short form")
                long_flags = [known for known in flags if known.startswith("--")]
                nearest = _core.nearest_name("--" + ascii(flag.lstrip("-"))[1:-1], long_flags)
                raise InputError(f"unknown flag {flag}; did you mean {nearest}?")
        return self.parse_args(arguments)


def add_margin_flag(add: Callable[..., argparse.Action]) -> None:
    add(
        "--margin",
        type=float,
        default=2,
        metavar="PCT",
        help="A change of less than this many percent counts as equivalent. Default: 2.",
    )


def print_json(answer: object) -> None:
    print(as_json(answer))


def print_answer(answer: Result, options: argparse.Namespace) -> None:
    if options.json:
        print_json(answer.to_dict())
    else:
        show(document_of(answer))
