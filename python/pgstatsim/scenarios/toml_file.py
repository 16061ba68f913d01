"""A scenario's parameters as TOML."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pgstatsim import _core
from pgstatsim.errors import InputError
from pgstatsim.readers.text.file import read_text
from pgstatsim.storage.formats import VERSIONS, check_version

_MAX_FILE_BYTES = 1 << 20
# tomllib takes quadratic memory for a dotted key, and str() refuses a huge hexadecimal number.
_ENDLESS = re.compile(
    r"""\w{300}|(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){50}"""
)


def read_table(name: str, kind: str) -> dict[str, Any]:
    """A TOML file of that kind, without its format_version."""
    text = read_text(name, _MAX_FILE_BYTES)
    if _ENDLESS.search(text):
        raise InputError.at(name, "a key or a number is too long; check that it is the right file")
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError.at(name, f"this is not valid TOML: {error}") from None
    try:
        check_version(kind, table.pop("format_version", 1))
    except InputError as error:
        raise InputError.at(name, str(error)) from None
    return table


def read_parameters(name: str) -> list[tuple[str, object]]:
    """The file's parameters, as it spells them."""
    if name.lower().endswith(".csv"):
        raise InputError.at(name, "a scenario is a TOML file; give an export with --workload")
    table = read_table(name, "scenario")
    # Unquoted, pg_stat_statements.max = 5000 makes a table.
    settings = table.pop("pg_stat_statements", {})
    if not isinstance(settings, dict):
        raise InputError.at(name, "pg_stat_statements must be a table of its settings")
    return [*table.items(), *settings.items()]


def as_toml(parameters: Mapping[str, object]) -> str:
    import tomli_w

    return tomli_w.dumps({"format_version": VERSIONS["scenario"], **parameters})


def with_files_moved(
    scenario: Mapping[str, object], source: Path, target: Path | None
) -> dict[str, object]:
    """Paths that lead from the folder `source`, as they lead from `target` or from here."""
    moved = dict(scenario)
    for name, value in scenario.items():
        if isinstance(value, Mapping):
            moved[name] = with_files_moved(value, source, target)
        elif _core.find_parameter(name).kind == "name" and not Path(str(value)).is_absolute():
            path = source / str(value)
            if os.path.isfile(path):  # noqa: PTH113
                real = (os.path.realpath(one) for one in (path, target or ""))
                moved[name] = _shortened(path) if target is None else os.path.relpath(*real)
    return moved


def _shortened(path: Path) -> str:
    """Without the detours through .., unless a link makes them lead elsewhere."""
    short = os.path.normpath(path)
    return short if os.path.realpath(short) == os.path.realpath(path) else str(path)
