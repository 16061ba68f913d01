"""What was read from the files that scenarios name."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pgstatsim import _core

if TYPE_CHECKING:
    from pgstatsim.readers.exports.plan import Plan
    from pgstatsim.readers.exports.record import Export


@dataclass
class Files:
    """What was read, by the names that scenarios use. It can be sent to other processes."""

    profiles: dict[str, str] = field(default_factory=dict)
    exports: dict[str, Export] = field(default_factory=dict)
    #: Deallocs, the window, and after an earlier snapshot the entries kept from it.
    infos: dict[str, tuple[float, float | None, int | None]] = field(default_factory=dict)
    plans: dict[str, Plan] = field(default_factory=dict)
    settings: dict[str, dict[str, str]] = field(default_factory=dict)
    #: By the settings' name: the extension's schema, where a capture has noted it.
    schemas: dict[str, str] = field(default_factory=dict)
    #: By the name of lscpu's file: the machine in words.
    hardware: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def to_core(self) -> _core.Context:
        context = _core.Context()
        for name, profile in self.profiles.items():
            context.add_profile(name, profile)
        for name, export in self.exports.items():
            context.add_export(name, export)
            if export.pg_version:
                context.add_settings(name, [("pg_version", export.pg_version)])
        for name, info in self.infos.items():
            context.add_info(name, *info)
        for name, plan in self.plans.items():
            context.add_plan(name, plan)
        for name, settings in self.settings.items():
            context.add_settings(name, list(settings.items()))
        return context
