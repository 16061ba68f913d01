"""Divides the phrases of pgbench's output among the runs that printed them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from pgstatsim.readers.runs.pgbench.command import Command, parse_command
from pgstatsim.readers.runs.pgbench.tokens import Token, to_number

_SUMMARY_FIELDS = (
    *("script", "scale", "protocol", "clients", "threads", "duration"),
    *("processed", "failed", "skipped", "latency", "lag"),
)


@dataclass
class Draft:
    """The phrases of one run."""

    command: Command | None
    line: int | None = None
    fields: dict[str, tuple[str, ...]] = field(default_factory=dict)
    #: By the first words in the brackets after the figure; "" if there are none.
    tps: dict[str, Token] = field(default_factory=dict)
    progress: list[Token] = field(default_factory=list)
    is_aborted: bool = False
    has_script_blocks: bool = False
    #: pgbench's, and the server's if that is another.
    versions: tuple[str, ...] = ()
    last_line: int = 0

    @property
    def has_summary(self) -> bool:
        # One stray phrase, such as "duration: 5 s" in a note, does not make a run.
        return bool(self.tps) or len(self.fields) > 1 or "script" in self.fields

    def text(self, kind: str, index: int = 0) -> str:
        return self.fields[kind][index] if kind in self.fields else ""


def divide_into_drafts(tokens: Iterable[Token]) -> list[Draft]:
    drafts = [Draft(None)]
    command = None
    for token in tokens:
        if token.kind == "command":
            if not (parsed := parse_command(token.values[0])).initializes:
                command = parsed
        elif not _is_about_one_script(token, drafts[-1]):
            if _starts_another_run(token, drafts[-1]):
                drafts.append(Draft(command))
            if drafts[-1].line is None:
                drafts[-1].command = command
            _add(token, drafts[-1])
    return [draft for draft in drafts if draft.has_summary or draft.progress or draft.is_aborted]


def _is_about_one_script(token: Token, draft: Draft) -> bool:
    if token.kind == "tps":
        return bool(token.values[1])
    is_bulleted_summary = any(figure.follows_dash for figure in draft.tps.values())
    return (
        token.kind in ("processed", "failed", "skipped", "latency")
        and bool(draft.tps)
        and (draft.has_script_blocks or (token.follows_dash and not is_bulleted_summary))
    )


def _starts_another_run(token: Token, draft: Draft) -> bool:
    match token.kind:
        case "banner":
            return draft.line is not None
        case "progress":
            return draft.has_summary or (
                bool(draft.progress)
                and to_number(token.values[0]) <= to_number(draft.progress[-1].values[0])
            )
        case "client_aborted":
            return draft.has_summary
        case "tps":
            is_second_figure = _qualifier(token) == "excluding" and list(draft.tps) == ["including"]
            return bool(draft.tps) and not is_second_figure
        case kind:
            return kind in _SUMMARY_FIELDS and (bool(draft.tps) or kind in draft.fields)


def _add(token: Token, draft: Draft) -> None:
    if token.kind in _SUMMARY_FIELDS:
        draft.fields[token.kind] = token.values
    elif token.kind == "tps":
        draft.tps[_qualifier(token)] = token
    elif token.kind == "progress":
        draft.progress.append(token)
    elif token.kind in ("client_aborted", "run_aborted"):
        draft.is_aborted = True
    else:
        draft.has_script_blocks |= token.kind == "script_block"
        draft.versions = token.values if token.kind == "banner" else draft.versions
        return
    draft.line, draft.last_line = draft.line or token.line, token.line


def _qualifier(token: Token) -> str:
    words = token.values[2].lower()
    return "reconnection" if words.endswith("reconnection") else words
