"""Reads a live server's statistics into files."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pgstatsim.base.arguments import LONGEST_RUN_S, File, check_switches, check_texts, number_within
from pgstatsim.capturing import agents, host
from pgstatsim.capturing.connection import reading
from pgstatsim.capturing.entries import match_on_server, read_entries, since
from pgstatsim.capturing.queries import Reader, Snapshot
from pgstatsim.capturing.result import Capture
from pgstatsim.capturing.sessions import Sessions, sample_sessions
from pgstatsim.readers.host.settings import checked_value
from pgstatsim.scenarios.toml_file import as_toml
from pgstatsim.storage.output_file import whole_folder

_LONGEST_SAMPLING_S = 600
_VICTIMS_SHARE = 0.05

# Searching the texts costs the server a scrape, which is harmless only while they are few.
_CHEAP_TEXT_FILE_BYTES = 10_000_000

# Below these, the host's CPU time is mostly that of other things.
_LEAST_BUSY_VCPUS = 0.05
_LEAST_STATEMENTS_PER_S = 30
_LEAST_WINDOW_S = 1

# What a slow ORM needs for a statement.
_MOST_CLIENT_MS = 1.5
_NOTABLE_OTHER_VCPUS = 0.25


@dataclass
class _Found:
    parameters: dict[str, object] = field(default_factory=dict)
    #: What no parameter takes, as fields of the answer.
    figures: dict[str, float] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def capture(
    conninfo: str = "",
    /,
    *,
    output: File = "capture",
    texts: bool = False,
    interval_s: float | None = None,
    sample_s: float = 5,
) -> Capture:
    """Save a live server's statistics and settings for `advise`, in the new folder `output`.

    `conninfo` is any libpq connection string. Query texts are saved only if `texts` is true.
    It takes two snapshots of the view, and watches the sessions for `sample_s` seconds between
    them. If `sample_s` is 0, it takes only one. With `interval_s`, the snapshots are that many
    seconds apart, and `predict` counts only what happened between them. Bad input raises
    InputError.
    """
    check_texts(conninfo=conninfo)
    check_switches(texts=texts)
    sample_s = number_within("sample_s", sample_s, 0, _LONGEST_SAMPLING_S)
    if interval_s is not None:
        interval_s = number_within("interval_s", interval_s, 0.001, LONGEST_RUN_S)
    apart_s = interval_s or sample_s
    sample_s = min(sample_s, apart_s)
    with whole_folder(output) as folder:
        first = meter = None
        if apart_s:
            with reading(conninfo) as reader:
                prefix = "earlier_" if interval_s else "recent_"
                postmaster = host.local_postmaster(reader)
                first = reader.save_snapshot(folder, prefix, texts=False)
            meter = host.CpuMeter(postmaster) if postmaster else None
        time.sleep(apart_s - sample_s)
        with reading(conninfo) as reader:
            sessions = sample_sessions(reader, sample_s) if first else None
            busy = meter.read() if meter else None
            last = reader.save_snapshot(folder, "", texts=texts)
            found = _Found({**last.files, **reader.save_settings(folder)})
            found.warnings += _warnings(reader, texts=texts, has_two=first is not None)
            if first and sessions:
                _add_window(found, reader, (first, last), sessions, busy)
            found.parameters |= host.save_machine(folder) if meter else {}
        (folder / "scenario.toml").write_text(as_toml(found.parameters), encoding="utf-8")
    return Capture(
        output=os.fspath(output),
        scenario_file=os.fspath(Path(output) / "scenario.toml"),
        entries=last.entries,
        warnings=tuple(found.warnings),
        observed={
            name: value
            for name, value in (found.figures | found.parameters).items()
            if isinstance(value, int | float) and not isinstance(value, bool)
        },
        has_machine="machine" in found.parameters,
    )


def _add_window(
    found: _Found,
    reader: Reader,
    snapshots: tuple[Snapshot, Snapshot],
    sessions: Sessions,
    busy: host.BusyVcpus | None,
) -> None:
    first, last = snapshots
    seconds = last.taken_s - first.taken_s
    commits = max(last.commits - first.commits - sessions.samples, 0)
    found.parameters |= sessions.parameters()
    if last.age_s < seconds:
        found.warnings.append(
            "the statistics were reset during the capture, so it shows only the moments since; "
            "capture again in a few minutes"
        )
        return
    found.parameters |= first.files
    if not reader.has_info:
        found.parameters["snapshot_interval_s"] = max(round(seconds, 3), 0.001)
    if seconds >= _LEAST_WINDOW_S:
        found.parameters["observed_commits_per_s"] = round(commits / seconds, 1)
    if file_bytes := reader.text_file_bytes():
        found.parameters["observed_text_file_bytes"] = file_bytes
    if not reader.sees_all:
        return

    is_cheap = file_bytes is not None and file_bytes <= _CHEAP_TEXT_FILE_BYTES
    matched = match_on_server(reader) if is_cheap and not last.has_texts else None
    later = read_entries(last.workload, matched)
    window = agents.Window(read_entries(first.workload), later, seconds, last.age_s)
    _add_agents(found, reader, agents.costliest(agents.find_agents(window, sessions)))
    calls = sum(since(window.earlier.get(key), one).calls for key, one in window.later.items())
    # Once the table has turned over, each further victim came and went unseen.
    unseen = (_VICTIMS_SHARE * (last.deallocs - first.deallocs) - 1) * len(later)
    per_s = max(calls + max(unseen, 0), commits) / seconds
    found.figures["statements_per_s"] = max(per_s - sessions.samples / seconds, 0)
    found.figures["active_sessions"] = sessions.mean("active")
    if busy and seconds >= _LEAST_WINDOW_S:
        _add_cpu(found, busy, per_s)


def _add_cpu(found: _Found, busy: host.BusyVcpus, per_s: float) -> None:
    """Clients on the same host count, since they take their share of its capacity."""
    busy_vcpus = busy.server
    if busy.others <= max(_MOST_CLIENT_MS * per_s / 1000, busy.server):
        busy_vcpus += busy.others
    elif busy.others >= _NOTABLE_OTHER_VCPUS:
        found.warnings.append(
            f"other processes kept {busy.others:.1f} vCPUs busy, which is too much for this "
            "server's clients, so they are left out of its CPU use and headroom"
        )
    found.figures["busy_vcpus"] = busy_vcpus
    if busy_vcpus >= _LEAST_BUSY_VCPUS and per_s >= _LEAST_STATEMENTS_PER_S:
        found.parameters["observed_cpu_ms"] = float(f"{1000 * busy_vcpus / per_s:.3g}")


def _add_agents(found: _Found, reader: Reader, readers: list[agents.Agent]) -> None:
    found.parameters |= agents.as_parameters(readers)
    if not readers:
        return
    work_mem = reader.value(
        "SELECT substr(setting, 10) FROM pg_catalog.pg_db_role_setting, unnest(setconfig) setting "
        "WHERE setrole = %s::oid AND setting ~ '^work_mem=' ORDER BY setdatabase DESC",
        readers[0].role_id,
    )
    if work_mem:
        found.parameters["work_mem_kb"] = int(checked_value("work_mem_kb", work_mem))
    if not readers[0].was_seen:
        found.warnings.append(
            "a statement looks like an agent's, and did not run during the capture, so its "
            "interval is the average since the reset; to be sure, capture again with interval_s 120"
        )


def _warnings(reader: Reader, *, texts: bool, has_two: bool) -> Iterator[str]:
    if stopped := reader.setting_that_stops_recording():
        yield f"{stopped}, so the module records nothing new, and costs next to nothing"
    if own := reader.settings_of_own_role():
        yield (
            f"this role or connection has its own {', '.join(own)}, which other sessions may not "
            "share; correct settings.csv if they do not"
        )
    if not reader.sees_all:
        yield (
            "the ids, texts and sessions of other roles are hidden from this one; have an "
            "administrator GRANT pg_read_all_stats TO it"
        )
    if not reader.has_info and not has_two:
        yield (
            "there is no info view, so evictions are unknown; give interval_s for two snapshots, "
            "or from PostgreSQL 14 run ALTER EXTENSION pg_stat_statements UPDATE"
        )
    if not texts:
        yield (
            "the query texts were not saved, so it is unknown which kinds of statement fill the "
            "table, and an agent that does little harm may be missed; to save them, capture with "
            "--texts, which costs the server one read of the whole view"
        )
