"""Scenarios: the parameters of a question, from keywords or a TOML file."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeAlias

from pgstatsim import _core
from pgstatsim.errors import InputError
from pgstatsim.readers.text import read_text

FORMAT_VERSION = 1

Value: TypeAlias = bool | int | float | str

_MAX_FILE_BYTES = 1 << 20
_CONNECTION_STRING = re.compile(r"^postgres(?:ql)?:/|\bpassword\s*=")


class Scenario(Mapping[str, Value]):
    """The parameters that were given, by name. It cannot be changed.

    >>> churn = Scenario(distinct_ratio=0.1, max=1000)
    >>> churn.replace(max=5000)
    Scenario(distinct_ratio=0.1, max=5000)
    """

    def __init__(self, **parameters: object) -> None:
        """Check each parameter; one that is None is left at its default."""
        core = _core.Scenario()
        for name, value in _by_name(parameters.items()).items():
            if value is not None:
                core.set(name, _to_text(_core.find_parameter(name), value))
        self._values = {
            name: int(value) if _core.find_parameter(name).kind == "integer" else value
            for name, value in core.given().items()
        }

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Scenario:
        """Read a TOML file. Files that it names are looked for beside it."""
        name = os.fspath(path)
        text = read_text(name, _MAX_FILE_BYTES)
        try:
            table = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError.at(name, f"this is not valid TOML: {error}") from None
        try:
            _check_format_version(table.pop("format_version", FORMAT_VERSION))
            # Unquoted, pg_stat_statements.max = 5000 makes a table.
            settings = table.pop("pg_stat_statements", {})
            if not isinstance(settings, dict):
                raise InputError("pg_stat_statements must be a table of its settings")
            named = _by_name([*table.items(), *settings.items()])
            return cls(**_with_files_beside(named, Path(name).parent))
        except InputError as error:
            raise InputError.at(name, str(error)) from None

    def replace(self, **changes: object) -> Scenario:
        """Return a copy with these parameters changed; None resets one to its default."""
        return Scenario(**{**self._values, **_by_name(changes.items())})

    def __getitem__(self, name: str) -> Value:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(tuple(self._values.items()))

    def __repr__(self) -> str:
        return f"Scenario({', '.join(f'{name}={value!r}' for name, value in self.items())})"


def value_or_default(scenario: Scenario, name: str) -> Value:
    """For a parameter whose default is a plain value."""
    if name in scenario:
        return scenario[name]
    return Scenario(**{name: _core.find_parameter(name).default_value})[name]


def as_scenario(
    scenario: Scenario | str | os.PathLike[str] | None, parameters: Mapping[str, object]
) -> Scenario:
    """What the functions take: a scenario or its file, with keywords laid over it."""
    if not isinstance(scenario, Scenario):
        scenario = Scenario() if scenario is None else Scenario.load(scenario)
    return scenario.replace(**parameters)


def to_core(scenario: Scenario) -> _core.Scenario:
    core = _core.Scenario()
    for name, value in scenario.items():
        core.set(name, str(value))
    return core


def _by_name(pairs: Iterable[tuple[str, object]]) -> dict[str, object]:
    named: dict[str, object] = {}
    for spelling, value in with_custom_spelt_out(pairs):
        name = _core.find_parameter(_printable(spelling)).name
        if name in named:
            raise InputError(f"{name} is given twice; keep one")
        named[name] = value
    return named


def with_custom_spelt_out(pairs: Iterable[tuple[str, object]]) -> Iterator[tuple[str, object]]:
    """A feature of the user's own reads best as one table."""
    for name, value in pairs:
        if name == "custom" and isinstance(value, Mapping):
            yield from ((f"custom_{key}", item) for key, item in value.items())
        else:
            yield name, value


def _to_text(parameter: _core.Parameter, value: object) -> str:
    if parameter.kind == "overrides" and isinstance(value, Mapping):
        return ",".join(
            f"{key}={_to_text(_core.find_parameter(_printable(str(key))), item)}"
            for key, item in value.items()
        )
    if parameter.kind == "overrides" and isinstance(value, list | tuple):
        return ",".join(_to_text(parameter, item) for item in value)
    if parameter.kind == "words" and isinstance(value, list | tuple):
        return "+".join(map(str, value))
    # Neither is repeated: a table may hold query texts, and a connection string a password.
    if isinstance(value, Iterable) and not isinstance(value, str):
        wanted = "a name or the path of a file" if parameter.kind == "name" else "one value"
        raise InputError(f"{parameter.name} must be {wanted}, not a {type(value).__name__}")
    if parameter.kind == "name" and _CONNECTION_STRING.search(str(value)):
        raise InputError(f"{parameter.name} takes no connection string; capture makes its file")
    text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    if text != _printable(text):
        raise InputError(f"{parameter.name} is not valid UTF-8: {_printable(text)}")
    return text


def _printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _check_format_version(version: object) -> None:
    if type(version) is not int or version < 1:
        raise InputError(f"format_version must be a whole number from 1, not {version!r}")
    if version > FORMAT_VERSION:
        raise InputError(
            f"the scenario has format version {version}, and this pgstatsim reads up to "
            f"{FORMAT_VERSION}; upgrade pgstatsim"
        )


def _with_files_beside(table: Mapping[str, object], folder: Path) -> dict[str, object]:
    resolved = dict(table)
    for name, value in table.items():
        parameter = _core.find_parameter(name)
        if parameter.kind == "name" and isinstance(value, str) and os.path.isfile(folder / value):  # noqa: PTH113
            resolved[name] = folder / value
        elif parameter.kind == "overrides":
            pairs = _core.split_overrides(parameter, _to_text(parameter, value))
            resolved[name] = _with_files_beside(dict(pairs), folder)
    return resolved
