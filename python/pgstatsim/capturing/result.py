"""The answer of `capture`."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, field

from pgstatsim.display.document import Document, Line
from pgstatsim.display.numbers import count, duration, fixed, number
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
    #: The numbers of that file, with statements_per_s, active_sessions and busy_vcpus if known.
    observed: dict[str, float] = field(default_factory=dict)
    #: Whether it ran on the server's host, and so could describe the machine.
    has_machine: bool = False

    def _document(self) -> Document:
        saved = " ".join([f"Saved {self.entries:,} entries.", *self._sightings()])
        then = "Next:" if self.has_machine else "Next, with your --machine:"
        command = Line(f"pgstatsim advise {shlex.quote(self.scenario_file)}")
        return Document([[saved, then, command]], self.warnings)

    def _sightings(self) -> list[str]:
        seen = self.observed
        if "statements_per_s" not in seen:
            return []
        sentences = [
            (
                f"The server ran {number(seen['statements_per_s'], 2)} statements a second on "
                f"{count(int(seen.get('clients', 0)), 'connection')}, of which "
                f"{fixed(seen['active_sessions'])} were active."
            )
        ]
        if "busy_vcpus" in seen:
            sentences.append(
                f"With its local clients, it kept {fixed(seen['busy_vcpus'], 2)} vCPUs busy."
            )
        if "scrape_interval_s" in seen:
            every = duration(seen["scrape_interval_s"] / seen["scrape_agents"])
            return [*sentences, f"The view is read every {every}."]
        return [*sentences, "No agent was found to read the view."]
