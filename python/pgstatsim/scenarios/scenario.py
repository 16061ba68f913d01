"""Scenarios: the parameters of a question."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from pgstatsim import _core
from pgstatsim.base.arguments import File, path_of
from pgstatsim.base.printable import printable
from pgstatsim.base.server_settings import MODELLED_LIBRARIES
from pgstatsim.display.result import Shown, plain
from pgstatsim.errors import InputError
from pgstatsim.storage.inputs_used import note_input

if TYPE_CHECKING:
    from pgstatsim.display.document import Document

Value: TypeAlias = bool | int | float | str
ScenarioLike: TypeAlias = Mapping[str, Any] | File | None

_LARGEST_NUMBER = 10**300
_CONNECTION_STRING = re.compile(r"^postgres(?:ql)?:/|\bpassword\s*=")


class Scenario(Shown, Mapping[str, Any]):
    """A description of a server and its workload, as a mapping of parameters to their values.

    It holds only the parameters that were given, and the others keep their defaults. It cannot
    be changed, so it can be hashed and pickled.

    >>> churn = Scenario(distinct_ratio=0.1, max=1000)
    >>> churn.replace(max=5000, against="max=1000")
    Scenario(against=Scenario(max=1000), distinct_ratio=0.1, max=5000)
    >>> churn["max"]
    1000
    """

    __slots__ = ("_file", "_values")
    _values: dict[str, Any]
    #: The file that it was loaded from, which no answer may replace.
    _file: str | None

    def __init__(self, /, **parameters: object) -> None:
        """Check each parameter; one that is None is left at its default."""
        core = _core.Scenario()
        for name, value in by_name(parameters.items()).items():
            if value is not None:
                core.set(name, _to_text(_core.find_parameter(name), value))
        values = {name: _from_core(name, value) for name, value in core.given().items()}
        object.__setattr__(self, "_values", values)
        object.__setattr__(self, "_file", None)

    @classmethod
    def load(cls, path: File) -> Scenario:
        """Read a TOML file, or a capture's folder. Files that it names are looked for beside it."""
        from pgstatsim.scenarios.toml_file import read_parameters, with_files_moved

        name = path_of("a scenario", path)
        if os.path.isfile(inside := Path(name, "scenario.toml")):  # noqa: PTH113
            name = str(inside)
        parameters = read_parameters(name)
        try:
            scenario = Scenario(**by_name(parameters))
            scenario = Scenario(**with_files_moved(scenario, Path(name).parent, None))
        except InputError as error:
            raise InputError.at(name, str(error)) from None
        object.__setattr__(scenario, "_file", os.path.realpath(name))
        return scenario

    def save(self, path: File) -> None:
        """Write a TOML file. Relative paths in it are rewritten to start from its folder."""
        from pgstatsim.scenarios.toml_file import as_toml, with_files_moved
        from pgstatsim.storage.output_file import refuse_to_replace, write_text

        name = path_of("path", path)
        refuse_to_replace(name, files_named_by(self))
        write_text(name, as_toml(with_files_moved(self, Path(), Path(name).parent)))

    def replace(self, /, **changes: object) -> Scenario:
        """Return a copy with these parameters changed; None resets one to its default."""
        return as_scenario(self, changes)

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(tuple(self._values.items()))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Scenario cannot be changed; replace() makes a changed copy")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)

    def __getstate__(self) -> tuple[dict[str, Any]]:
        # An empty state would skip __setstate__.
        return (plain(self),)

    def __setstate__(self, state: tuple[dict[str, Any]]) -> None:
        Scenario.__init__(self, **state[0])

    def __repr__(self) -> str:
        return f"Scenario({', '.join(f'{name}={value!r}' for name, value in self.items())})"

    def _document(self) -> Document:
        from pgstatsim.display.document import Document, Table

        rows = [
            (name, as_words(value), _core.find_parameter(name).help) for name, value in self.items()
        ]
        table = Table([("Scenario", "value", "meaning"), *rows], text_columns=3)
        return Document([[table if rows else "The default scenario"]])


def as_words(value: object) -> str:
    """A parameter's value as the command line takes it."""
    if isinstance(value, Mapping):
        return ",".join(f"{name}={as_words(item)}" for name, item in value.items())
    if isinstance(value, bool):
        return "on" if value else "off"
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def value_or_default(scenario: Scenario, name: str) -> Any:
    """For a parameter whose default is a plain value."""
    if name in scenario:
        return scenario[name]
    return Scenario(**{name: _core.find_parameter(name).default_value})[name]


def as_scenario(scenario: ScenarioLike, parameters: Mapping[str, object]) -> Scenario:
    """What the functions take: a scenario or its file, with keywords laid over it."""
    if scenario is not None and not isinstance(scenario, Mapping):
        scenario = Scenario.load(scenario)
    changed = Scenario(**{**by_name((scenario or {}).items()), **by_name(parameters.items())})
    if file := file_of(scenario):
        object.__setattr__(changed, "_file", file)
        note_input(file)
    return changed


def file_of(scenario: ScenarioLike) -> str | None:
    """The file that it, or the scenario that it was made from, was loaded from."""
    return getattr(scenario, "_file", None)


def files_named_by(scenario: Scenario) -> list[str]:
    return [name for _, name in named_things(scenario) if os.path.isfile(name)]  # noqa: PTH113


def named_things(scenario: Scenario) -> Iterator[tuple[str, str]]:
    """Each parameter that may name a file, with its value."""
    for name, value in scenario.items():
        if isinstance(value, Scenario):
            yield from named_things(value)
        elif _core.find_parameter(name).kind == "name":
            yield name, value


def to_core(scenario: Scenario) -> _core.Scenario:
    core = _core.Scenario()
    for name, value in scenario.items():
        core.set(name, as_words(value))
    return core


def by_name(pairs: Iterable[tuple[str, object]]) -> dict[str, object]:
    named: dict[str, object] = {}
    for spelling, value in with_custom_spelt_out(pairs):
        name = _core.find_parameter(printable(str(spelling))).name
        if name in named:
            raise InputError(f"{name} is given twice; keep one")
        named[name] = value
    return named


def with_custom_spelt_out(pairs: Iterable[tuple[str, object]]) -> Iterator[tuple[str, object]]:
    """A feature of the user's own reads best as one table. TOML makes one of dotted names too."""
    for name, value in pairs:
        if name in ("custom", *MODELLED_LIBRARIES) and isinstance(value, Mapping):
            yield from ((f"{name}_{key}", item) for key, item in value.items())
        else:
            yield name, value


def _from_core(name: str, value: Value) -> object:
    parameter = _core.find_parameter(name)
    if parameter.kind == "overrides":
        pairs = _core.split_overrides(parameter, str(value))
        return Scenario(**by_name(pairs))
    return int(value) if parameter.kind == "integer" else value


def _to_text(parameter: _core.Parameter, value: object) -> str:
    if parameter.kind == "overrides":
        items = value if isinstance(value, list | tuple) else [value]
        return ",".join(_overrides_text(parameter, item) for item in items)
    return _plain_text(parameter, value)


def _overrides_text(parameter: _core.Parameter, item: object) -> str:
    if not isinstance(item, Mapping):
        return _plain_text(parameter, item)
    return ",".join(
        f"{name}={_plain_text(_core.find_parameter(name), value)}"
        for name, value in by_name(item.items()).items()
    )


def _plain_text(parameter: _core.Parameter, value: object) -> str:
    if parameter.kind == "words" and isinstance(value, list | tuple):
        return "+".join(word if isinstance(word, str) else "?" for word in value)
    # Neither is repeated: a table may hold query texts, and a connection string a password.
    if isinstance(value, Iterable) and not isinstance(value, str):
        wanted = "a name or the path of a file" if parameter.kind == "name" else "one value"
        raise InputError(f"{parameter.name} must be {wanted}, not a {type(value).__name__}")
    if parameter.kind == "name" and _CONNECTION_STRING.search(str(value)):
        raise InputError(f"{parameter.name} takes no connection string; capture makes its file")
    if isinstance(value, int) and abs(value) > _LARGEST_NUMBER:
        raise InputError(f"{parameter.name} is far too large")
    text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    if text != printable(text):
        raise InputError(f"{parameter.name} is not valid UTF-8: {printable(text)}")
    return text
