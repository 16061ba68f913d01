"""Completion in the shell, by argcomplete."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable, Iterable

from argcomplete import CompletionFinder, shellcode
from argcomplete.completers import FilesCompleter

from pgstatsim import _core
from pgstatsim.cli.commands import COMMANDS, parser_of
from pgstatsim.cli.help_page import ALL_TOPICS
from pgstatsim.cli.overview import top_parser
from pgstatsim.cli.parser import Parser
from pgstatsim.sweeping.rows import FIGURE_COLUMNS

_OF_PATHS = ("FILE", "FOLDER", "SCENARIO", "BASE", "CANDIDATE")


def script_for(shell: str) -> str:
    # Without the shell's defaults, a flag that takes a number offers no files.
    return shellcode(["pgstatsim"], shell=shell, use_defaults=False)


def complete() -> None:
    """Answer the shell's request, which is in the environment, and exit."""
    parser = top_parser()
    commands = parser.add_subparsers(parser_class=argparse.ArgumentParser)
    for name, summary in COMMANDS.items():
        command = parser_of(name)
        for action in command.actions():
            action.completer = _completer(action, command)  # type: ignore[attr-defined]
        commands.add_parser(name, help=summary, parents=[command], add_help=False)
    CompletionFinder()(parser, always_complete_options=False)


def _completer(action: argparse.Action, command: Parser) -> Callable[..., Iterable[str]]:
    words = _words(action, command)
    takes_paths = any(kind in str(action.metavar) for kind in _OF_PATHS)

    def candidates(prefix: str, **_context: object) -> list[str]:
        # A sweep takes a list, of which the last item is being typed.
        earlier = "".join(prefix.rpartition(",")[:2])
        paths = FilesCompleter()(prefix=prefix) if takes_paths else []
        return [*(earlier + word for word in words), *paths]

    return candidates


def _words(action: argparse.Action, command: Parser) -> Iterable[str]:
    if action.dest == "help":
        return [ALL_TOPICS, *(topic.name for topic in command.help_page().topics)]
    if action.dest == "machine":
        names = _core.shipped_machine_names()
        return ["local", *names, *(f"db.{name}" for name in names if re.match(r"[mr]\d", name))]
    if action.dest == "plot_value":
        return FIGURE_COLUMNS
    spelt_out = [word for word in str(action.metavar or "").split("|") if word.islower()]
    if action.dest == "workload":
        return spelt_out or _core.built_in_workloads()
    choices = {one.name: one.choices for one in _core.all_parameters()}.get(action.dest)
    return action.choices or choices or spelt_out
