"""The answer of `measure`."""

from __future__ import annotations

from dataclasses import dataclass, replace

from pgstatsim.base.server_settings import shown_setting
from pgstatsim.comparison.result import Comparison
from pgstatsim.display.document import Document
from pgstatsim.display.numbers import count


@dataclass(frozen=True, kw_only=True)
class Measurement(Comparison):
    """A `Comparison` of real servers, in which each round of measuring counts as one run.

    `measure` returns it, and `print` shows it.
    """

    _FORMAT = "measurement"

    #: It is "slices" if the servers took short turns, and "runs" if they ran one after the other.
    method: str
    slice_ms: float
    rounds: int
    cores: int
    clients: int
    #: For the base and each candidate, it holds the settings that were given for that one alone.
    arms: dict[str, dict[str, str]]
    output: str

    def to_mail(self) -> str:
        """Return plain text for a mail, with the setup, the method and each round's figure."""
        from pgstatsim.comparison.mail import as_mail

        turns = (
            f"took turns in random order, in slices of {self.slice_ms:,.0f} ms"
            if self.method == "slices"
            else f"ran one after the other in random order, for {self.slice_ms / 1000:.2g} s each"
        )
        return as_mail(
            self._with_titles(),
            f"Each side had its own server and its own pgbench, which {turns}. The servers were "
            f"restarted for each of {self.rounds} rounds, and a round counts as one run "
            "of each side.",
        )

    def _with_titles(self) -> Measurement:
        return replace(
            self,
            base=self._title(self.base),
            comparisons=tuple(
                replace(delta, candidate=self._title(delta.candidate)) for delta in self.comparisons
            ),
        )

    def _document(self) -> Document:
        from pgstatsim.comparison.text import describe

        method = (
            f"Each of {self.rounds} rounds counts as one run. They had "
            f"{count(self.clients, 'client')} on {count(self.cores, 'core')}, in {self.method} of "
            f"{self.slice_ms:,.0f} ms. The folder {self.output} holds them."
        )
        return Document([*describe(self._with_titles()).sections, [method]], self.warnings)

    def _title(self, arm: str) -> str:
        changes = ", ".join(
            f"{name}={shown_setting(name, value)}" for name, value in self.arms[arm].items()
        )
        return f"{arm} ({changes.replace('pg_stat_statements.', '')})" if changes else arm
