"""The arms of an experiment: what each of its servers is and has."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from pgstatsim import _core
from pgstatsim.base.arguments import File
from pgstatsim.base.server_settings import (
    LIBRARIES,
    LIBRARY_LISTS,
    LINE_PREFIX,
    MODELLED_LIBRARIES,
    MODULE,
    SETTING_OF_PARAMETER,
    libraries_in,
)
from pgstatsim.errors import InputError
from pgstatsim.live.installation import Installation, find_installation
from pgstatsim.readers.host.monitoring import loaded_libraries, monitoring_parameters
from pgstatsim.readers.host.settings import checked_value
from pgstatsim.scenarios.scenario import Scenario

Changes: TypeAlias = str | Mapping[str, object]

_NAME = r"[A-Za-z_][A-Za-z0-9_.-]*"
# It ends before the next NAME=, unless that stands in a quoted value, as in a log_line_prefix.
_CHANGE = re.compile(rf"(?:=\s*'(?:[^']|'')*'|(?![,\s]+{_NAME}\s*=).)+", re.DOTALL)
# These could lead a server, or us, out of the private folder.
_OUR_SETTINGS = frozenset(
    {"data_directory", "config_file", "hba_file", "ident_file", "external_pid_file", "port"}
    | {"listen_addresses", "unix_socket_directories", "unix_socket_permissions"}
    | {"stats_temp_directory", "log_directory", "log_filename"}
)
_PRIVATE_DESTINATIONS = {"stderr", "csvlog", "jsonlog"}


@dataclass(frozen=True, kw_only=True)
class Arm:
    name: str
    installation: Installation
    settings: Mapping[str, str]

    @property
    def libraries(self) -> list[str]:
        return libraries_in(self.settings[LIBRARIES])

    @property
    def has_module(self) -> bool:
        return MODULE in self.libraries

    def parameters(self) -> dict[str, object]:
        """What `predict` knows of this arm's server. Raises InputError for a value beyond it."""
        loaded = loaded_libraries(self.settings)
        known = {
            name: checked_value(name, self.settings[setting])
            for name, setting in SETTING_OF_PARAMETER.items()
            if setting in self.settings
            and setting.partition(".")[0] not in {*MODELLED_LIBRARIES} - {*loaded}
        }
        if "pg_stat_kcache" in loaded and (found := self.installation.version_of("pg_stat_kcache")):
            known["pg_stat_kcache_version"] = checked_value("pg_stat_kcache_version", found)
        return {
            "pg_version": self.installation.version_name,
            "preload": self.has_module,
            **known,
            **monitoring_parameters(self.settings, loaded),
        }

    def unmodelled(self) -> object:
        """All else about it. Where arms differ in this, the model has nothing to say."""
        known = {*SETTING_OF_PARAMETER.values(), *LIBRARY_LISTS, LINE_PREFIX}
        others = {name: value for name, value in self.settings.items() if name not in known}
        libraries = {*loaded_libraries(self.settings)} - {MODULE, *MODELLED_LIBRARIES}
        return self.installation, others, libraries


def parse_changes(changes: Changes) -> dict[str, str]:
    """Read `a=1,b=2`, where a value may hold commas of its own, or take a mapping."""
    if isinstance(changes, str):
        items = _CHANGE.findall(changes.strip())
        for item in items:
            if "=" not in item:
                raise InputError(f"{item!r} must be SETTING=VALUE, such as track=none")
        pairs = [(item.partition("=")[0], item.partition("=")[2].strip()) for item in items]
    elif isinstance(changes, Mapping):
        pairs = [(str(name), _as_setting(value)) for name, value in changes.items()]
    else:
        raise InputError(
            f"an arm's settings must be a text or a dict, not a {type(changes).__name__}"
        )
    parsed: dict[str, str] = {}
    for spelling, value in pairs:
        name = spelling.strip().lower().replace("-", "_")
        name = SETTING_OF_PARAMETER.get(name, name)
        if not re.fullmatch(_NAME, name) or not value.isprintable():
            raise InputError(
                f"{spelling!r} is not the name of a setting, or its value holds a control character"
            )
        if name in _OUR_SETTINGS:
            raise InputError(f"{name} cannot be set, since the servers stay in a private folder")
        if (
            name == "log_destination"
            and not set(re.findall(r"\w+", value.lower())) <= _PRIVATE_DESTINATIONS
        ):
            raise InputError(
                "log_destination can only be stderr, csvlog or jsonlog, since the servers stay in "
                "a private folder"
            )
        if name in parsed:
            raise InputError(f"{name} is given twice for one arm; keep one")
        is_quoted = len(value) > 1 and value[0] == value[-1] == "'"
        parsed[name] = value[1:-1] if is_quoted else value
    return parsed


def shared_changes(scenario: Scenario, settings: Changes) -> dict[str, str]:
    """What all arms have unless they say otherwise."""
    names = (*SETTING_OF_PARAMETER, "preload")
    flags = {name: scenario[name] for name in names if name in scenario}
    return {**parse_changes(flags), **parse_changes(settings)}


def make_arms(changes_by_arm: Mapping[str, Mapping[str, str]], bindir: File | None) -> list[Arm]:
    """An arm may have a bindir of its own. Each installation is identified once."""
    find_once = cache(find_installation)
    default = None if bindir is None else os.fspath(bindir)
    return [
        make_arm(name, changes, find_once(changes.get("bindir", default)))
        for name, changes in changes_by_arm.items()
    ]


def make_arm(name: str, changes: Mapping[str, str], installation: Installation) -> Arm:
    settings = {LIBRARIES: MODULE, **changes}
    settings.pop("bindir", None)
    for switch in ("preload", *MODELLED_LIBRARIES):
        if switch in settings:
            library = MODULE if switch == "preload" else switch
            listed = settings[LIBRARIES].split(",")
            others = [one for one in listed if libraries_in(one) not in ([], [library])]
            own = [library] * Scenario(**{switch: settings.pop(switch)})[switch]
            # pg_stat_kcache must come after the module.
            settings[LIBRARIES] = ",".join(own + others if library == MODULE else others + own)
    return Arm(name=name, installation=installation, settings=settings)


def refuse_unknown_setting(name: str, known: list[str]) -> InputError:
    return InputError(
        f"the server has no setting {name}; did you mean {_core.nearest_name(name, known)}?"
    )


def _as_setting(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
