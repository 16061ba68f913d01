"""Leaves of two snapshots only what happened between them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from pgstatsim.errors import InputError
from pgstatsim.inputs.files import Files
from pgstatsim.readers.exports.export import read_export
from pgstatsim.readers.exports.info import Info, read_info
from pgstatsim.readers.exports.record import Export
from pgstatsim.readers.exports.snapshots import subtract_export, subtract_info
from pgstatsim.scenarios.scenario import Scenario


@dataclass(frozen=True)
class _Snapshot:
    export_name: str
    export: Export
    info_name: str
    info: Info | None


def since_earlier(totals: Files, scenario: Scenario) -> Files:
    return _subtracted(totals, scenario, _read_first(totals, scenario, "earlier"))


def since_recent(totals: Files, scenario: Scenario) -> Files | None:
    """None if the two do not fit, as after a reset. The totals are still good then."""
    first = _read_first(totals, scenario, "recent")
    try:
        return _subtracted(totals, scenario, first)
    except InputError as error:
        totals.warnings.append(f"only the totals since the reset are judged, because {error}")
        return None


def _read_first(totals: Files, scenario: Scenario, prefix: str) -> _Snapshot:
    workload, info = f"{prefix}_workload", f"{prefix}_info"
    if str(scenario.get("workload")) not in totals.exports or workload not in scenario:
        given = next(name for name in scenario if name.startswith(f"{prefix}_"))
        raise InputError(
            f"{given} needs two exports of the view; give the later one as workload, and the "
            f"earlier one as {workload}"
        )
    if ("info" in scenario) != (info in scenario):
        raise InputError(
            f"only one of the two snapshots has its info view; "
            f"give both info and {info}, or neither"
        )
    export_name, info_name = str(scenario[workload]), str(scenario.get(info))
    # A file that is named as both holds the two snapshots, as its first and its last.
    return _Snapshot(
        export_name,
        read_export(export_name, wants_first=export_name == scenario["workload"]),
        info_name,
        read_info(info_name, wants_first=info_name == scenario["info"])
        if info in scenario
        else None,
    )


def _subtracted(totals: Files, scenario: Scenario, first: _Snapshot) -> Files:
    workload = str(scenario["workload"])
    names = workload, first.export_name
    difference = subtract_export(totals.exports[workload], first.export, names)
    files = replace(
        totals,
        exports={**totals.exports, workload: difference.export},
        infos=dict(totals.infos),
        warnings=list(totals.warnings),
    )
    given_s = scenario.get("snapshot_interval_s")
    if first.info:
        names = str(scenario["info"]), first.info_name
        deallocs, window_s, _ = totals.infos[names[0]]
        info = subtract_info(Info(int(deallocs), window_s), first.info, names)
        if difference.least_deallocs > 2 * (info.deallocs + 1):
            raise InputError(
                f"more entries have gone between the snapshots than {info.deallocs:,} deallocs "
                "explain; check that queryid kept all its digits, and that nothing was reset"
            )
        files.infos[names[0]] = info.deallocs, given_s or info.window_s, difference.kept_entries
        return files
    files.infos[workload] = difference.least_deallocs, given_s, difference.kept_entries
    if difference.least_deallocs:
        files.warnings.append(
            "evictions are counted from the entries that have gone, which misses those that came "
            "and went; take the snapshots closer together, or give the info view"
        )
    return files
