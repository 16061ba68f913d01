"""Progress of long work: a bar in a terminal or notebook, and an occasional line in a log."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from types import TracebackType
from typing import Any

_LINE_EVERY_S = 20
_BAR_DELAY_S = 0.5
_CLOCK_DELAY_S = 3


class Progress:
    def __init__(self, title: str, total: float, *, shown: bool = True) -> None:
        self._title = title
        self._total = total
        self._shown = shown
        self._is_watched = shown and _is_watched()
        self._began_at = self._last_line_at = time.monotonic()
        self._bar: Any = None

    def show(self, done: float, remark: str = "") -> None:
        done = min(done, self._total)
        if self._is_watched:
            self._move_bar(done, remark)
        elif self._shown and time.monotonic() - self._last_line_at > _LINE_EVERY_S:
            self._last_line_at = time.monotonic()
            line = f"{self._title}: {100 * done / self._total:.0f}%"
            print(f"{line}, {remark}" if remark else line, file=sys.stderr)

    def _move_bar(self, done: float, remark: str) -> None:
        # Quick work makes no bar at all, which in a notebook would be several widgets.
        if time.monotonic() - self._began_at < _BAR_DELAY_S:
            return
        if self._bar is None:
            layout = "{desc} {percentage:3.0f}% {bar} {elapsed}{postfix}"
            self._bar = _new_bar(desc=self._title, total=self._total, bar_format=layout)
        self._bar.set_postfix_str(remark, refresh=False)
        self._bar.update(done - self._bar.n)

    def __enter__(self) -> Progress:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        if self._bar is not None:
            self._bar.close()


@contextmanager
def clock_if_slow(title: str, *, shown: bool) -> Iterator[None]:
    """For work of unknown length. After a few seconds, it shows the time that has passed."""
    if not (shown and _is_watched()):
        yield
        return
    is_over = threading.Event()

    def tick() -> None:
        if is_over.wait(_CLOCK_DELAY_S):
            return
        with _new_bar(desc=title, initial=_CLOCK_DELAY_S, bar_format="{desc}: {n} s") as bar:
            while not is_over.wait(1):
                bar.update()

    ticker = threading.Thread(target=tick)
    ticker.start()
    try:
        yield
    finally:
        is_over.set()
        ticker.join()


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _new_bar(**options: Any) -> Any:
    # Without ipywidgets, tqdm.auto warns in a notebook before it falls back on text.
    if find_spec("ipywidgets"):
        from tqdm.auto import tqdm as bar_or_widget

        return bar_or_widget(leave=False, **options)
    from tqdm import tqdm

    return tqdm(leave=False, **options)
