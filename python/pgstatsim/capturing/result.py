"""The answer of `capture`."""

from __future__ import annotations

import shlex
from dataclasses import dataclass

from pgstatsim.display.document import Document, Line
from pgstatsim.display.result import Result


@dataclass(frozen=True, kw_only=True)
class Capture(Result):
    """Where `capture` saved a server's statistics."""

    _FORMAT = "capture"

    output: str
    #: In that folder. It names the other files, for `advise` or `predict`.
    scenario_file: str
    entries: int
    warnings: tuple[str, ...]

    def _document(self) -> Document:
        saved = f"Saved {self.entries:,} entries. Next, with your --machine and --clients:"
        command = Line(f"pgstatsim advise {shlex.quote(self.scenario_file)}")
        return Document([[saved, command]], self.warnings)
