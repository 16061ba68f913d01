"""The answer of `capture`."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, field

from pgstatsim.display.document import Code, Document
from pgstatsim.display.numbers import count, duration, fixed, number
from pgstatsim.display.result import Result


@dataclass(frozen=True, kw_only=True)
class Capture(Result):
    """Where `capture` has saved a server's statistics, and what it saw meanwhile."""

    _FORMAT = "capture"

    output: str
    #: This file in the folder `output` names the others. Give it to `advise` or `predict`.
    scenario_file: str
    entries: int
    warnings: tuple[str, ...]
    #: These are the numbers in the scenario file. It also has statements_per_s, active_sessions
    #: and busy_vcpus, where they could be measured.
    observed: dict[str, float] = field(default_factory=dict)
    #: If true, the capture ran on the server's host, and the scenario describes that machine.
    has_machine: bool = False

    def _document(self) -> Document:
        saved = " ".join([f"Saved {self.entries:,} entries.", *self._sightings()])
        then = "Run this next:" if self.has_machine else "Run this next, and add your --machine:"
        command = Code([f"pgstatsim advise {shlex.quote(self.scenario_file)}"])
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
