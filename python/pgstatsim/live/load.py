"""What pgbench sends, and what a database needs for that."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from pgstatsim.scenarios.scenario import Scenario

_TOTAL_WEIGHT = 1_000_000_000


@dataclass(frozen=True)
class Script:
    name: str
    #: None for one of pgbench's own.
    text: str | None
    weight: int = _TOTAL_WEIGHT

    def with_share(self, share: float) -> Script:
        return replace(self, weight=round(share * _TOTAL_WEIGHT))

    @property
    def file_name(self) -> str:
        return f"{self.name}.sql"

    def arguments(self, folder: Path) -> list[str]:
        if self.text is None:
            return ["-b", f"{self.name}@{self.weight}"]
        return ["-f", f"{folder / self.file_name}@{self.weight}"]


@dataclass(frozen=True, kw_only=True)
class Load:
    #: The same workload for `predict`; None if the model does not know it.
    scenario: Scenario | None
    protocol: str
    scripts: tuple[Script, ...] = ()
    setup_sql: str = ""
    #: Of pgbench's own tables, if it needs them.
    scale: int | None = None
    #: The number of different queries, where it is known.
    keys: int | None = None
    #: Sends the key below the variable n, and counts that down.
    filler: Script | None = None
    warm_up_transactions: int = 0
    #: How many of the model's transactions pgbench counts as one.
    pipeline: int = 1
    warnings: tuple[str, ...] = ()

    def changed(self, warning: str, **parameters: object) -> Load:
        scenario = None if self.scenario is None else self.scenario.replace(**parameters)
        return replace(self, scenario=scenario, warnings=(*self.warnings, warning))

    def arguments(self, folder: Path, clients: int, threads: int) -> list[str]:
        scale = [f"-s{self.scale}"] if self.scale and all(s.text for s in self.scripts) else []
        scripts = [word for script in self.scripts for word in script.arguments(folder)]
        return [f"-M{self.protocol}", f"-c{clients}", f"-j{threads}", *scale, *scripts]
