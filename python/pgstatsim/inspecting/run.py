"""Shows what is read from a file, whichever kind it is."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from pgstatsim.base.arguments import File, check_texts, path_of
from pgstatsim.display.result import Result, plain
from pgstatsim.errors import InputError
from pgstatsim.inspecting.result import Reading, StoredResult
from pgstatsim.scenarios.scenario import Scenario
from pgstatsim.storage.inputs_used import remembering_inputs
from pgstatsim.storage.profile_file import MAX_PROFILE_BYTES, looks_like_profile

# The readers are imported late, so that every other command starts quickly.
if TYPE_CHECKING:
    from pgstatsim.readers.text.file import TextFile

_INNER_KEYS_OF_A_RUN = ("traits", "headings")
_TOML_START = re.compile(r"""(?:\s|#[^\n]*+)*+(?:\[[a-z_]+\]|[\w."'-]+[ \t]*=)""")


@remembering_inputs
def read(path: File, *, column: str | None = None) -> Reading:
    """Show what pgstatsim reads from a file, as the command `inspect` does.

    `path` is any file that pgstatsim takes, a folder of benchmark results, or "-" for standard
    input. In a table of runs, `column` names the column that holds the results.

    >>> from pathlib import Path
    >>> _ = Path("runs.csv").write_text("clients,tps\\n8,1012\\n8,998\\n")
    >>> read("runs.csv").to_frame()["tps"].tolist()
    [1012.0, 998.0]
    """
    from pgstatsim.readers.text.file import open_text_or_standard_input

    name = path_of("path", path)
    check_texts(column=column)
    if name != "-" and os.path.isdir(name):  # noqa: PTH112
        return _of_runs(name, column)
    with open_text_or_standard_input(name) as text:
        return _read_file(text, column)


def _read_file(text: TextFile, column: str | None) -> Reading:
    from pgstatsim.inspecting.stored.load import looks_like_result, read_result
    from pgstatsim.readers.exports.plan import looks_like_plan
    from pgstatsim.readers.exports.views import exported_view

    if text.name.endswith(".toml"):
        return _of_scenario(text.name)
    if looks_like_profile(text.head):
        return _of_profile(text)
    if column is None and looks_like_result(text.head):
        return _of_result(text.name, read_result(text))
    if column is None and looks_like_plan(text.head) and not exported_view(text.head):
        return _of_plan(text)
    if column is None and (view := exported_view(text.head)):
        return _of_export(text) if view == "pg_stat_statements" else _of_info(text)
    return _read_host_or_runs(text, column)


def _read_host_or_runs(text: TextFile, column: str | None) -> Reading:
    from pgstatsim.readers.host.lscpu import looks_like_lscpu, parse_lscpu
    from pgstatsim.readers.host.settings import looks_like_settings, read_settings
    from pgstatsim.readers.runs.pgbench.tokens import has_results
    from pgstatsim.readers.runs.run import UnknownKindError
    from pgstatsim.readers.runs.tools.sysbench import looks_like_sysbench

    has_runs = has_results(text.head) or looks_like_sysbench(text.head)
    if column is None and looks_like_settings(text.head) and not has_runs:
        settings = read_settings(text)
        contents = {
            "parameters": dict(Scenario(**settings.parameters)),
            "monitoring": dict(Scenario(**settings.monitoring)),
        }
        return _reading(text.name, "settings", contents, settings.warnings)
    if looks_like_lscpu(text.head) and not has_runs:
        machine = parse_lscpu(text.read(MAX_PROFILE_BYTES), text.name)
        return _reading(text.name, "lscpu", asdict(machine))
    try:
        return _of_runs(text, column)
    except UnknownKindError:
        if _TOML_START.match(text.head):
            return _of_scenario(text.name)
    raise InputError.at(
        text.name,
        "it holds no runs, and is not an export of pg_stat_statements or of its info view, "
        "a plan, a server's settings, lscpu's output, a machine profile, a scenario or a result; "
        "check that it is the right file",
    )


def _of_runs(source: str | TextFile, column: str | None) -> Reading:
    from pgstatsim.readers.runs.sources import read_runs

    runs = read_runs(source, column=column)
    shown = [
        {key: value for key, value in plain(run).items() if key not in _INNER_KEYS_OF_A_RUN}
        for run in runs.runs
    ]
    return _reading(runs.name, runs.kind, {"runs": shown}, runs.warnings)


def _of_result(name: str, result: Any) -> Reading:
    from pgstatsim.advice.result import Advice
    from pgstatsim.sweeping.rows import axes_among

    if isinstance(result, Advice):
        without_texts = tuple(replace(family, example=None) for family in result.families)
        result = replace(result, families=without_texts)
    if isinstance(result, Result):
        return _reading(name, "result", {"result": StoredResult.of(result)})
    return _reading(name, "sweep", {"points": len(result), "axes": list(axes_among(result))})


def _of_export(text: TextFile) -> Reading:
    from pgstatsim.readers.exports.export import read_export

    export = read_export(text)
    times_ms, sizes = export.total_time_ms, export.text_bytes
    contents = {
        "entries": export.entries,
        "calls": export.total_calls,
        "total_time_ms": None if times_ms is None else sum(times_ms),
        "mean_text_bytes": sum(sizes) / len(sizes) if sizes else None,
        "utility_entries": sum(export.statements.are_utilities),
        "nested_entries": export.entries - sum(export.is_toplevel),
        "pg_version": export.pg_version,
        "snapshots": export.snapshots,
    }
    return _reading(text.name, "pg_stat_statements", contents, export.warnings)


def _of_info(text: TextFile) -> Reading:
    from pgstatsim.readers.exports.info import read_info

    info = read_info(text)
    rate = info.deallocs / info.window_s if info.window_s else None
    warning = (
        f"{text.name} does not tell how long the count took, so it gives no rate; "
        "export it with SELECT *, now() FROM pg_stat_statements_info"
    )
    return _reading(
        text.name,
        "pg_stat_statements_info",
        {**asdict(info), "deallocs_per_s": rate},
        (*info.warnings(text.name), *([warning] if rate is None else [])),
    )


def _of_plan(text: TextFile) -> Reading:
    from pgstatsim.readers.exports.plan import read_plan

    plan = read_plan(text)
    shown = ("nodes", "node_calls", "predicates", "execution_ms", "blocks", "file_calls")
    return _reading(text.name, "plan", {key: getattr(plan, key) for key in shown}, plan.warnings)


def _of_profile(text: TextFile) -> Reading:
    from pgstatsim import _core

    context = _core.Context()
    context.add_profile(text.name, text.read(MAX_PROFILE_BYTES))
    machine = _core.find_machine(context, text.name)
    contents = {
        "machine": machine.name,
        "description": machine.description or None,
        "evidence": machine.evidence,
        "vcpus": machine.vcpus,
        "threads_per_core": machine.threads_per_core,
    }
    return _reading(text.name, "machine_profile", contents)


def _of_scenario(name: str) -> Reading:
    if not os.path.isfile(name):  # noqa: PTH113
        raise InputError.at(name, "a scenario cannot be read from a pipe; name its file")
    return _reading(name, "scenario", {"parameters": plain(Scenario.load(name))})


def _reading(
    name: str, kind: str, contents: Mapping[str, Any], warnings: tuple[str, ...] = ()
) -> Reading:
    return Reading(name=name, kind=kind, contents=contents, warnings=warnings)
