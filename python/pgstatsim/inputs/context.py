"""Reads the files that scenarios name, for the core, which opens none itself.

The readers are imported late, since most questions name no file.
"""

from __future__ import annotations

import os
from collections.abc import Iterable

from pgstatsim import _core
from pgstatsim.errors import InputError
from pgstatsim.inputs.files import Files
from pgstatsim.scenarios.scenario import Scenario, named_things
from pgstatsim.storage.profile_file import MAX_PROFILE_BYTES, looks_like_profile
from pgstatsim.storage.user_folders import LOCAL_MACHINE, local_profile_path


def load_context(scenarios: Iterable[Scenario]) -> tuple[_core.Context, list[str]]:
    """Return a context with every file read once, and the readers' warnings."""
    files = read_files(scenarios)
    return files.to_core(), files.warnings


def read_files(scenarios: Iterable[Scenario]) -> Files:
    """Of two snapshots, only what lies between them is left."""
    scenarios = list(scenarios)
    files = _read_whole(scenarios, keeps_texts=False)
    return _since_earlier(files, scenarios) or files


def read_periods(scenario: Scenario, *, keeps_texts: bool) -> tuple[Files, Files | None]:
    """Return the totals since the reset, and what has happened since an earlier snapshot."""
    totals = _read_whole([scenario], keeps_texts=keeps_texts)
    interval = _since_earlier(totals, [scenario])
    if interval or not any(name.startswith("recent_") for name in scenario):
        return totals, interval
    from pgstatsim.inputs.two_snapshots import since_recent

    return totals, since_recent(totals, scenario)


def _since_earlier(totals: Files, scenarios: list[Scenario]) -> Files | None:
    named = [parameter for parameter, _ in _all_named(scenarios)]
    if not any(parameter.startswith("earlier_") for parameter in named):
        return None
    from pgstatsim.inputs.two_snapshots import since_earlier

    if any(
        named.count(name) > 1 for name in ("workload", "info", "earlier_workload", "earlier_info")
    ):
        raise InputError("only one pair of snapshots can be used at a time; run it for each pair")
    return since_earlier(totals, scenarios[0])


def _all_named(scenarios: Iterable[Scenario]) -> Iterable[tuple[str, str]]:
    return dict.fromkeys(pair for scenario in scenarios for pair in named_things(scenario))


def _read_whole(scenarios: list[Scenario], *, keeps_texts: bool) -> Files:
    files = Files()
    wants_module = any(scenario.get("preload", True) for scenario in scenarios)
    # The machine's remark matters less than the warnings about an export.
    for parameter, name in sorted(_all_named(scenarios), key=lambda one: one[0] == "machine"):
        if parameter == "machine":
            if name == LOCAL_MACHINE:
                _add_local_machine(files)
            elif _is_meant_as_file(name) and not _is_machine_name(name):
                _add_machine(files, name)
        elif parameter == "workload" and name not in _core.built_in_workloads():
            if _is_meant_as_file(name) or "." in name:
                _add_export(files, name, keeps_texts=keeps_texts)
        elif parameter == "info":
            _add_info(files, name)
        elif parameter == "settings":
            _add_settings(files, name, wants_module=wants_module)
        elif parameter == "plan":
            _add_plan(files, name)
    return files


def _is_meant_as_file(name: str) -> bool:
    return (
        name == "-" or os.sep in name or name.endswith((".json", ".txt")) or os.path.lexists(name)
    )


def _is_machine_name(name: str) -> bool:
    try:
        _core.find_machine(_core.Context(), name)
    except InputError:
        return False
    return True


def _add_local_machine(files: Files) -> None:
    from pgstatsim.readers.text.file import read_text

    path = local_profile_path()
    if not path.exists():
        raise InputError(f"machine {LOCAL_MACHINE} has no profile yet; run pgstatsim calibrate")
    files.profiles[LOCAL_MACHINE] = read_text(path, MAX_PROFILE_BYTES)
    try:
        _core.Context().add_profile(str(path), files.profiles[LOCAL_MACHINE])
    except InputError as error:
        raise InputError(f"{error}; or calibrate again") from None


def _add_machine(files: Files, name: str) -> None:
    from pgstatsim.catalogue.nearest_machine import nearest_machine
    from pgstatsim.readers.host.lscpu import looks_like_lscpu, parse_lscpu
    from pgstatsim.readers.text.file import read_text

    files.profiles[name] = text = read_text(name, MAX_PROFILE_BYTES)
    if not looks_like_profile(text) and looks_like_lscpu(text):
        host = parse_lscpu(text, name)
        files.profiles[name], remark = nearest_machine(host, name)
        files.hardware[name] = host.in_words()
        files.warnings.append(remark)


def _add_export(files: Files, name: str, *, keeps_texts: bool) -> None:
    from pgstatsim.readers.exports.export import read_export

    files.exports[name] = read_export(name, keeps_texts=keeps_texts)
    files.warnings += files.exports[name].warnings


def _add_info(files: Files, name: str) -> None:
    from pgstatsim.readers.exports.info import read_info

    info = read_info(name)
    files.infos[name] = info.deallocs, info.window_s, None
    files.warnings += info.warnings(name)


def _add_plan(files: Files, name: str) -> None:
    from pgstatsim.readers.exports.plan import read_plan

    files.plans[name] = read_plan(name)
    files.warnings += files.plans[name].warnings


def _add_settings(files: Files, name: str, *, wants_module: bool) -> None:
    from pgstatsim.readers.host.settings import LACKS_THE_MODULE, read_settings

    settings = read_settings(name)
    files.settings[name] = settings.parameters | settings.monitoring
    if settings.schema:
        files.schemas[name] = settings.schema
    files.warnings += [
        one for one in settings.warnings if wants_module or not one.endswith(LACKS_THE_MODULE)
    ]
