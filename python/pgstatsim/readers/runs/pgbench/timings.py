"""The times of pgbench -i, and those that the shell's `time` prints."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.headings import under_headings
from pgstatsim.readers.runs.pgbench.command import parse_command
from pgstatsim.readers.runs.pgbench.tokens import Token, to_count, to_number, to_positive
from pgstatsim.readers.runs.run import Run, Runs, warning_about

_ACCOUNTS_PER_SCALE_UNIT = 100_000
_STEP = re.compile(r"([a-z][a-z -]*?) \d")
_DEFAULT_STEPS = ["drop tables", "create tables", "client-side generate", "vacuum", "primary keys"]
# Up to version 12 only the load is timed, which must not be compared with the whole.
_LOAD_ONLY = "load only"


def read_timings(tokens: Sequence[Token], text: str, name: str) -> Runs | None:
    """The timings among the `tokens` of `text`, or None if there are none."""
    runs = _initializations(tokens, name)
    if not any(run.usable for run in runs):
        runs = _shell_times(tokens, name) or runs
    if not runs:
        return None
    if not any(run.usable for run in runs):
        raise InputError.at(name, f"{runs[0].notes[0]}; run it again", line=runs[0].line)
    warnings = tuple(warning_about(run, note) for run in runs for note in run.notes)
    headed = under_headings(runs, text, [run.line or 0 for run in runs])
    return Runs(name=name, kind="timings", runs=headed, warnings=warnings)


def _initializations(tokens: Sequence[Token], name: str) -> list[Run]:
    runs: list[Run] = []
    scale = None
    # The count of the load that the last of `runs` stands for, until "done in" replaces it.
    loaded: int | None = None
    for token in tokens:
        if token.kind == "command" and (command := parse_command(token.values[0])).initializes:
            scale, loaded = command.scale, None
        elif token.kind == "tuples" and token.values[2] in ("", "pgbench_accounts"):
            count, total = (to_count(digits) or 0 for digits in token.values[:2])
            if loaded is not None and loaded < count and not runs[-1].usable:
                runs.pop()
            loaded = count
            run = _timing(name, token, to_positive(token.values[3]))
            if count < total:
                note = "the output of pgbench -i is truncated before the end of the load"
                run = replace(run, seconds=None, usable=False, notes=(note,))
            runs.append(
                replace(run, scale=total // _ACCOUNTS_PER_SCALE_UNIT or None, label=_LOAD_ONLY)
            )
        elif token.kind == "done":
            runs.append(
                replace(
                    _timing(name, token, to_positive(token.values[0])),
                    scale=scale if loaded is None else runs.pop().scale,
                    label=_unusual_steps(token.values[1]),
                )
            )
            loaded = None
    return runs


def _unusual_steps(details: str) -> str | None:
    steps = _STEP.findall(" ".join(details.replace(">", " ").split()))
    return None if steps == _DEFAULT_STEPS else ", ".join(steps) or None


def _shell_times(tokens: Sequence[Token], name: str) -> list[Run]:
    runs = []
    for token in tokens:
        if token.kind != "real":
            continue
        minutes, seconds, unit = token.values
        # Prose says "real 5" too; `time -p` always prints decimals.
        if minutes or not seconds.isdigit():
            total_s = 60 * int(minutes or 0) + to_number(seconds)
            run = _timing(name, token, to_positive(str(total_s)))
            if minutes and not unit:
                run = replace(run, seconds=None, usable=False, notes=("its time is truncated",))
            runs.append(run)
    return runs


def _timing(name: str, token: Token, seconds: float | None) -> Run:
    notes = () if seconds else ("its time is not a number above zero",)
    return Run(file=name, line=token.line, seconds=seconds, usable=not notes, notes=notes)
