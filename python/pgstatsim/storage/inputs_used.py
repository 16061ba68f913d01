"""Notes the files that an answer was made from, so that saving it cannot replace one."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

_Parameters = ParamSpec("_Parameters")
_Answer = TypeVar("_Answer")

# No field, since it is neither compared nor stored.
_ATTRIBUTE = "_input_paths"
_paths: ContextVar[set[str] | None] = ContextVar("input_paths", default=None)


def note_input(path: str) -> None:
    if (paths := _paths.get()) is not None:
        paths.add(os.path.realpath(path))


def inputs_of(answer: object) -> frozenset[str]:
    return getattr(answer, _ATTRIBUTE, frozenset())


def remembering_inputs(ask: Callable[_Parameters, _Answer]) -> Callable[_Parameters, _Answer]:
    """The answer of the decorated function knows each file that was read for it."""

    @functools.wraps(ask)
    def ask_and_remember(*arguments: _Parameters.args, **keywords: _Parameters.kwargs) -> _Answer:
        paths: set[str] = set()
        outer = _paths.set(paths)
        try:
            answer = ask(*arguments, **keywords)
        finally:
            _paths.reset(outer)
        for path in paths:
            note_input(path)
        object.__setattr__(answer, _ATTRIBUTE, frozenset(paths))
        return answer

    return ask_and_remember
