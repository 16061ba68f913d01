"""Leaves of two snapshots only what happened between them."""

from __future__ import annotations

from pgstatsim.errors import InputError
from pgstatsim.inputs.files import Files
from pgstatsim.readers.exports.export import read_export
from pgstatsim.readers.exports.info import Info, read_info
from pgstatsim.readers.exports.snapshots import subtract_export, subtract_info
from pgstatsim.scenarios.scenario import Scenario


def subtract_earlier(files: Files, scenario: Scenario, named: list[str]) -> None:
    workload = str(scenario.get("workload"))
    if workload not in files.exports or "earlier_workload" not in scenario:
        raise InputError("two snapshots take workload and earlier_workload, each an export")
    if ("info" in scenario) != ("earlier_info" in scenario):
        raise InputError("with two snapshots, give both info and earlier_info, or neither")
    if any(
        named.count(name) > 1 for name in ("workload", "info", "earlier_workload", "earlier_info")
    ):
        raise InputError("one question can have only one pair of snapshots; ask twice")
    names = workload, str(scenario["earlier_workload"])
    difference = subtract_export(files.exports[workload], read_export(names[1]), names)
    files.exports[workload] = difference.export
    if "info" in scenario:
        names = str(scenario["info"]), str(scenario["earlier_info"])
        deallocs, window_s, _ = files.infos[names[0]]
        info = subtract_info(Info(int(deallocs), window_s), read_info(names[1]), names)
        if difference.least_deallocs > 2 * (info.deallocs + 1):
            raise InputError(
                f"more entries have gone between the snapshots than {info.deallocs:,} deallocs "
                "explain; check that queryid kept all its digits, and that nothing was reset"
            )
        files.infos[names[0]] = info.deallocs, info.window_s, difference.kept_entries
        return
    files.infos[workload] = difference.least_deallocs, None, difference.kept_entries
    if difference.least_deallocs:
        files.warnings.append(
            "evictions are counted from the entries that have gone, which misses those that came "
            "and went; take the snapshots closer together, or give the info view"
        )
