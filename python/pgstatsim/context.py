"""Reads the files that scenarios name, for the core, which opens none itself."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from pgstatsim import _core
from pgstatsim.errors import InputError
from pgstatsim.scenario import Scenario
from pgstatsim.user_folders import LOCAL_MACHINE, local_profile_path

_BUILT_IN_WORKLOADS = ("select-only", "tpcb-like")
_MAX_MACHINE_FILE_BYTES = 1 << 20
# The core takes text lengths as 32-bit numbers, and PostgreSQL keeps none of 1 GB.
_MAX_TEXT_BYTES = 1 << 30


def load_context(scenarios: Iterable[Scenario]) -> tuple[_core.Context, list[str]]:
    """Return a context with every file read once, and the readers' warnings."""
    context = _core.Context()
    warnings: list[str] = []
    named = dict.fromkeys(pair for scenario in scenarios for pair in _named_things(scenario))
    for parameter, name in named:
        if parameter == "machine":
            if name == LOCAL_MACHINE:
                _add_local_machine(context)
            elif _is_meant_as_file(name) and not _is_machine_name(name):
                warnings += _add_machine(context, name)
        elif parameter == "workload" and name not in _BUILT_IN_WORKLOADS:
            if _is_meant_as_file(name) or "." in name:
                warnings += _add_export(context, name)
        elif parameter == "info":
            _add_info(context, name)
    return context, warnings


def _named_things(scenario: Scenario) -> Iterator[tuple[str, str]]:
    for name, value in scenario.items():
        parameter = _core.find_parameter(name)
        if parameter.kind == "name":
            yield name, str(value)
        elif parameter.kind == "overrides":
            for key, text in _core.split_overrides(parameter, str(value)):
                if _core.find_parameter(key).kind == "name":
                    yield _core.find_parameter(key).name, text


def _is_meant_as_file(name: str) -> bool:
    return (
        name == "-" or os.sep in name or name.endswith((".json", ".txt")) or os.path.lexists(name)
    )


def _is_machine_name(name: str) -> bool:
    return name.removeprefix("db.") in _core.shipped_machine_names()


# The readers are imported late, since most questions name no file.
def _add_local_machine(context: _core.Context) -> None:
    from pgstatsim.readers.text import read_text

    path = local_profile_path()
    if not path.exists():
        raise InputError(f"machine {LOCAL_MACHINE} has no profile yet; run pgstatsim calibrate")
    try:
        context.add_profile(LOCAL_MACHINE, read_text(path, _MAX_MACHINE_FILE_BYTES))
    except InputError as error:
        raise InputError.at(str(path), f"{error}; or calibrate again") from None


def _add_machine(context: _core.Context, name: str) -> list[str]:
    from pgstatsim.nearest_machine import nearest_machine
    from pgstatsim.readers.lscpu import looks_like_lscpu, parse_lscpu
    from pgstatsim.readers.text import read_text

    text = read_text(name, _MAX_MACHINE_FILE_BYTES)
    if "pgstatsim-machine" in text or not looks_like_lscpu(text):
        context.add_profile(name, text)
        return []
    profile, remark = nearest_machine(parse_lscpu(text, name), name)
    context.add_profile(name, profile)
    return [remark]


def _add_export(context: _core.Context, name: str) -> list[str]:
    from pgstatsim.readers.export import read_export

    export = read_export(name)
    text_bytes = export.text_bytes and [min(size, _MAX_TEXT_BYTES) for size in export.text_bytes]
    context.add_export(
        name,
        export.calls,
        export.total_time_ms,
        text_bytes,
        export.is_utility,
        export.has_constants,
        export.is_toplevel,
    )
    return list(export.warnings)


def _add_info(context: _core.Context, name: str) -> None:
    from pgstatsim.readers.info import read_info

    info = read_info(name)
    context.add_info(name, info.deallocs, info.window_s)
