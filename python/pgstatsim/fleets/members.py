"""The servers of a fleet as their sources give them, before any is judged."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from pgstatsim.errors import InputError
from pgstatsim.scenarios.scenario import Scenario

if TYPE_CHECKING:
    from pgstatsim.fleets.history import History

MAX_SERVERS = 10_000
MAX_ROWS = 10_000_000


@dataclass
class Member:
    name: str
    #: For all hours, where it has a history.
    parameters: Mapping[str, object] = field(default_factory=dict)
    history: History | None = None
    #: Relative paths among its parameters lead from here.
    folder: Path = Path()
    #: Where it stands, with a colon after it, for its errors.
    place: str = ""
    #: Why some of its history is missing, although it may matter.
    lost_rows: str | None = None
    warnings: list[str] = field(default_factory=list)
    error: str | None = None


def too_many(name: str, what: str, limit: int) -> InputError:
    return InputError.at(
        name, f"it has more than {limit:,} {what}; divide the fleet or its history"
    )


def read_captures(folder: str) -> list[Member]:
    """A server for each subfolder that `capture` wrote, and for each scenario file."""
    try:
        paths = sorted(path for path in Path(folder).iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError.at(folder, f"the folder cannot be read ({error.strerror})") from None
    if (Path(folder) / "scenario.toml").exists():
        return [_captured(Path(folder).resolve().name, Path(folder) / "scenario.toml")]
    files = [
        (path.name, path / "scenario.toml")
        if path.is_dir()
        else (path.name if path.with_suffix("").is_dir() else path.stem, path)
        for path in paths
        if path.is_dir() or path.suffix == ".toml"
    ]
    if len(files) > MAX_SERVERS:
        raise too_many(folder, "servers", MAX_SERVERS)
    if not files:
        raise InputError.at(folder, "it holds no capture; give each server its own folder in it")
    return [_captured(*file) for file in files]


def _captured(name: str, path: Path) -> Member:
    try:
        return Member(name, Scenario.load(path))
    except InputError as error:
        return Member(name, error=str(error))
