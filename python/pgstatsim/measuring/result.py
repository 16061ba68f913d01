"""The answer of `measure`."""

from __future__ import annotations

from dataclasses import dataclass, replace

from pgstatsim.comparison.result import Comparison
from pgstatsim.display.document import Document
from pgstatsim.display.numbers import count


@dataclass(frozen=True, kw_only=True)
class Measurement(Comparison):
    """A `Comparison` of rounds, and how they were made; `print` shows it."""

    _FORMAT = "measurement"

    #: "slices" or "runs".
    method: str
    slice_ms: float
    rounds: int
    cores: int
    clients: int
    #: By arm: the settings that were given for it alone.
    arms: dict[str, dict[str, str]]
    output: str

    def _document(self) -> Document:
        from pgstatsim.comparison.text import describe

        named = replace(
            self,
            base=self._title(self.base),
            comparisons=tuple(
                replace(delta, candidate=self._title(delta.candidate)) for delta in self.comparisons
            ),
        )
        method = (
            f"Each of {self.rounds} rounds counts as one run. {count(self.clients, 'client')} on "
            f"{count(self.cores, 'core')}, in {self.method} of {self.slice_ms:,.0f} ms. "
            f"The rounds are in {self.output}"
        )
        return Document([*describe(named).sections, [method]], self.warnings)

    def _title(self, arm: str) -> str:
        changes = ", ".join(f"{name}={value}" for name, value in self.arms[arm].items())
        return f"{arm} ({changes.replace('pg_stat_statements.', '')})" if changes else arm
