"""Progress of long work: a bar in a terminal or notebook, and an occasional line in a log."""

from __future__ import annotations

import sys
import time
from types import TracebackType

_LINE_EVERY_S = 20
_BAR_DELAY_S = 0.5


class Progress:
    def __init__(self, title: str, total: float, *, shown: bool = True) -> None:
        self._title = title
        self._total = total
        self._shown = shown
        self._last_line_at = time.monotonic()
        self._bar = None
        if shown and (sys.stderr.isatty() or "ipykernel" in sys.modules):
            from tqdm.auto import tqdm

            layout = "{desc} {percentage:3.0f}% {bar} {elapsed}{postfix}"
            self._bar = tqdm(
                desc=title, total=total, leave=False, delay=_BAR_DELAY_S, bar_format=layout
            )

    def show(self, done: float, remark: str = "") -> None:
        done = min(done, self._total)
        if self._bar is not None:
            self._bar.set_postfix_str(remark, refresh=False)
            self._bar.update(done - self._bar.n)
        elif self._shown and time.monotonic() - self._last_line_at > _LINE_EVERY_S:
            self._last_line_at = time.monotonic()
            line = f"{self._title}: {100 * done / self._total:.0f}%"
            print(f"{line}, {remark}" if remark else line, file=sys.stderr)

    def __enter__(self) -> Progress:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        if self._bar is not None:
            self._bar.close()
