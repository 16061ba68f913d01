"""The formats of what users store, and their versions."""

from __future__ import annotations

from pgstatsim.errors import InputError

#: The newest version of each that Python reads and writes. The core reads machine profiles.
VERSIONS = {
    "advice": 1,
    "calibration": 1,
    "capture": 1,
    "comparison": 1,
    "fleet": 1,
    "machine": 1,
    "machines": 1,
    "measurement": 1,
    "prediction": 1,
    "queries": 1,
    "reading": 1,
    "rounds": 1,
    "scenario": 1,
    "scripts": 1,
    "sql": 1,
    "sweep": 1,
    "timeline": 1,
    "validation": 1,
}
PREFIX = "pgstatsim-"
#: Of a CSV file.
VERSION_COLUMN = "format_version"


def stamp(kind: str) -> dict[str, object]:
    """The keys with which a JSON file of this kind starts."""
    return {"format": PREFIX + kind, "format_version": VERSIONS[kind]}


def check_version(kind: str, version: object) -> None:
    if type(version) is not int or version < 1:
        raise InputError(f"format_version must be a whole number from 1, not {version!r:.40}")
    if version > VERSIONS[kind]:
        raise InputError(
            f"the {kind} has format version {version}, and this pgstatsim reads up to "
            f"{VERSIONS[kind]}; upgrade pgstatsim"
        )
