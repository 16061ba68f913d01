"""The text of --help: examples, the flags that most people need, and the rest by topic."""

from __future__ import annotations

import argparse
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pgstatsim.display.terminal import PROSE_WIDTH, terminal_width

ALL_TOPICS = "all"
_INDENT = "  "
# A longer flag gets a line of its own, so that the explanations keep their room.
_LONGEST_FLAG_BESIDE_ITS_HELP = 32
# A longer list of choices goes into the explanation.
_LONGEST_PLACEHOLDER = 26


@dataclass(frozen=True)
class Topic:
    #: What follows --help.
    name: str
    title: str


@dataclass(frozen=True, kw_only=True)
class HelpPage:
    prog: str
    usage: str
    description: str
    examples: Mapping[str, str]
    main_flags: Sequence[str]
    actions: Sequence[argparse.Action]
    topics: Mapping[Topic, Sequence[argparse.Action]]
    epilog: str | None

    def overview(self) -> str:
        by_flag = {flag: one for one in self.actions for flag in one.option_strings}
        main = [by_flag[flag] for flag in self.main_flags]
        placed = [*main, *(one for actions in self.topics.values() for one in actions)]
        others = [one for one in _shown(self.actions) if one not in placed]
        return page(
            f"{paragraph(self.description)}\n\nusage: {self.prog} {self.usage}",
            examples_section(self.examples),
            _section("Arguments", [one for one in others if not one.option_strings]),
            _section("The flags that most people need" if self.topics else "Flags", main),
            _section("Other flags", [one for one in others if one.option_strings]),
            self._index(main),
            paragraph(self.epilog or ""),
        )

    def of_topic(self, name: str) -> str | None:
        """Return None if there is no such topic."""
        sections = [
            _section(topic.title, _shown(actions))
            for topic, actions in self.topics.items()
            if name in (topic.name, ALL_TOPICS)
        ]
        if not sections:
            return None
        return page(self.overview().rstrip(), *sections) if name == ALL_TOPICS else page(*sections)

    def _index(self, main: Sequence[argparse.Action]) -> str:
        entries = [
            f"{paragraph(f'{topic.title} (--help {topic.name})', 1)}\n"
            + paragraph(" ".join(one.option_strings[0] for one in others), 3)
            for topic, actions in self.topics.items()
            if (others := [one for one in _shown(actions) if one not in main])
        ]
        title = f"More flags, which --help TOPIC or --help {ALL_TOPICS} explains:"
        return "\n".join([paragraph(title), *entries]) if entries else ""


def page(*sections: str) -> str:
    return "\n\n".join(filter(None, sections)) + "\n"


def paragraph(text: str, depth: int = 0) -> str:
    return textwrap.fill(
        text,
        _width(),
        initial_indent=depth * _INDENT,
        subsequent_indent=depth * _INDENT,
        break_long_words=False,
        break_on_hyphens=False,
    )


def examples_section(examples: Mapping[str, str]) -> str:
    entries = (f"{paragraph(purpose, 1)}\n{_command(line)}" for purpose, line in examples.items())
    return "\n".join(["Examples:", *entries])


def explained(pairs: Iterable[tuple[str, str]]) -> str:
    """Names, each with its explanation beside it, or below it where that leaves too little room."""
    longest = min(_LONGEST_FLAG_BESIDE_ITS_HELP, _width() // 2 - 2 * len(_INDENT))
    pairs = list(pairs)
    name_width = max((len(name) for name, _ in pairs if len(name) <= longest), default=2)
    margin = " " * (name_width + 2 * len(_INDENT))
    lines = []
    for name, words in pairs:
        first, *rest = textwrap.wrap(words, _width() - len(margin), break_on_hyphens=False)
        start = f"{_INDENT}{name}"
        lines += (
            [start, margin + first] if len(name) > longest else [start.ljust(len(margin)) + first]
        )
        lines += (margin + line for line in rest)
    return "\n".join(lines)


def usage_of(action: argparse.Action) -> tuple[str, str]:
    """Return the flag with its placeholder, and its explanation."""
    words = (action.help or "").replace("%%", "%")
    value = str(action.metavar or "|".join(action.choices or ()))
    if len(value) > _LONGEST_PLACEHOLDER:
        words, value = f"{words} It takes {value.replace('|', ', ')}.", "NAME"
    return f"{', '.join(action.option_strings)} {value}".strip(), words


def _section(title: str, actions: Sequence[argparse.Action]) -> str:
    return f"{title}:\n{explained(map(usage_of, actions))}" if actions else ""


def _shown(actions: Iterable[argparse.Action]) -> list[argparse.Action]:
    return [action for action in actions if action.help != argparse.SUPPRESS]


def _command(line: str) -> str:
    """It breaks only before a flag, and can still be pasted."""
    start, *flags = line.split(" --")
    lines = [3 * _INDENT + start]
    for flag in flags:
        if len(f"{lines[-1]} --{flag} \\") > _width():
            lines[-1:] = [f"{lines[-1]} \\", f"{4 * _INDENT}--{flag}"]
        else:
            lines[-1] += f" --{flag}"
    return "\n".join(lines)


def _width() -> int:
    return min(terminal_width() or PROSE_WIDTH, PROSE_WIDTH)
