"""How sure a piece of advice is, what to fetch next, and whom else to suspect."""

from __future__ import annotations

from pgstatsim import _core
from pgstatsim.advice.fields import Fetch
from pgstatsim.advice.harm_words import is_of_the_module
from pgstatsim.advice.instructions import (
    FIRST_VERSION_WITH_INFO,
    LOG_SIZE_SQL,
    TEXT_FILE_SQL,
    WAIT_EVENTS_SQL,
    qualified,
)
from pgstatsim.display.numbers import fixed

_CAPTURE = 'pgstatsim capture "host=db dbname=app"'

# Predicted times and sizes can be off by this factor.
_CLEAR_SEVERITY = 2

# Each gap's reason, action and commands. A reason may name the interval of the loss.
_GAPS: dict[str, tuple[str, str, tuple[str, ...]]] = {
    "plan": (
        "the rows that the plans' nodes handle are only guessed, so the loss lies {interval}",
        "Explain the statement that takes most time, and give the output as --plan.",
        ("EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) SELECT ...;  -- it runs the statement",),
    ),
    "durations": (
        "many statements take about as long as the log's threshold, so the loss lies {interval}",
        "See how fast the log really grows, and give an export of the view if you have not.",
        (LOG_SIZE_SQL,),
    ),
    "blocks": (
        "nothing shows how many blocks the statements read, so the loss lies {interval}",
        "Give the blocks that a statement reads as --blocks-read, or use capture.",
        ("SELECT sum(shared_blks_read) / sum(calls) FROM pg_stat_statements;",),
    ),
    "kcache_version": (
        "pg_stat_kcache before 2.2.3 collapses on many cores, so the loss lies {interval}",
        "Look up its version, and give that as --pg-stat-kcache-version.",
        ("SELECT default_version FROM pg_available_extensions WHERE name = 'pg_stat_kcache';",),
    ),
    "wait_events": (
        (
            "the measured throughput fits both slow statements and a collapse on the module's "
            "locks, so the loss lies {interval}"
        ),
        (
            "Sample the wait events under load, and give their shares as --observed-spin-delay-pct "
            "and --observed-lwlock-pct."
        ),
        (WAIT_EVENTS_SQL,),
    ),
    "whole_view": (
        "the export shows only a part of the view",
        "Capture the whole view.",
        (_CAPTURE,),
    ),
    "nested_statements": (
        "an export under track=top does not show what track=all would record",
        "Set pg_stat_statements.track = all for a few minutes, and capture again.",
        ("ALTER SYSTEM SET pg_stat_statements.track = 'all';", "SELECT pg_reload_conf();"),
    ),
    "that_version": (
        "the export has merged queries that this version keeps apart",
        "Capture a server of that version.",
        (_CAPTURE,),
    ),
    "other_software": (
        "stock PostgreSQL cannot account for what was seen",
        "Find out what else runs in this server, and what its sessions wait for.",
        ("SELECT version();", "SHOW shared_preload_libraries;", WAIT_EVENTS_SQL),
    ),
    "texts": (
        "without the query texts, their families and sizes are unknown",
        "Capture again with the texts, as a role with pg_read_all_stats. That costs one scrape.",
        (f"{_CAPTURE} --texts",),
    ),
    "text_size": (
        "the size of the texts is only inferred from the scrape's time",
        "Look up the size of the text file, and give it as --observed-text-file-bytes.",
        (TEXT_FILE_SQL,),
    ),
    "later_capture": (
        "the table is filling with queries that ran once, and has yet to evict",
        "Capture again once the table is full.",
        (f"{_CAPTURE} --texts",),
    ),
    "readers": (
        "a scrape of this view would hurt, and nothing says whether an agent reads it",
        (
            "Find out who reads the view, and give --scrape-interval-s, or --scrape-agents 0 if "
            "nobody does. capture looks for agents."
        ),
        (_CAPTURE,),
    ),
    "load": (
        "the load is unknown, and at full load the loss lies {interval}",
        "Give the statements a second as --rate, with --observed-cpu-pct, or use capture.",
        (_CAPTURE,),
    ),
    "cpu": (
        "the statements' own work is unknown, so the loss of capacity lies {interval}",
        "Read how busy the vCPUs are at this load, and give that as --observed-cpu-pct.",
        ("vmstat 5 2",),
    ),
    "measurement": (
        "the model puts the loss of capacity only {interval}",
        "Run the load with pg_stat_statements.track = none and with it on, and compare the runs.",
        ("pgstatsim compare without.log with.log",),
    ),
}
_OTHER_CODE = (
    "a fork's own changes to the module, such as the plan ids of Aurora",
    "another extension that keeps statistics, such as pg_stat_kcache or pg_store_plans",
)
_SUSPECTS = {
    "observed_lwlock_pct": (*_OTHER_CODE, "another lock, if the wait event has another name"),
    "observed_spin_delay_pct": (*_OTHER_CODE, "another spinlock, such as the WAL's"),
    "observed_statement_ms": ("more active sessions than the vCPUs can run", *_OTHER_CODE),
    "observed_scrape_ms": (
        "a slow disk under the temporary files",
        "the agent's own query, or the transfer of its rows",
    ),
    "observed_temp_bytes": ("a sort or a join in the agent's own query",),
    "observed_text_file_bytes": (
        "texts that are left over from evicted entries, which a reset removes",
    ),
}


def fetch(core: _core.Advice, schema: str | None) -> Fetch | None:
    gaps = list(core.gaps)
    is_of_size = core.diagnosis in ("readers", "compaction")
    if core.grounds.source_of_text_size == "observed_scrape_ms" and is_of_size:
        gaps.insert(0, "text_size")
    if (
        core.grounds.lacks_texts
        and core.harms
        and core.diagnosis != "readers"
        and is_of_the_module(core.diagnosis)
    ):
        gaps.append("texts")
    if core.harms:
        # The harm is there, wherever in the interval the loss lies.
        gaps = [gap for gap in gaps if gap not in ("load", "cpu", "measurement")]
    if not gaps:
        return None
    reason, action, commands = _evictions(core) if gaps[0] == "evictions" else _GAPS[gaps[0]]
    low, high = (core.now.figures[f"capacity_loss_pct_{end}"] for end in ("low", "high"))
    interval = f"between {fixed(max(low, 0))} and {fixed(high)}%"
    return Fetch(
        name=gaps[0],
        reason=reason.format(interval=interval),
        action=action,
        commands=tuple(qualified(command, schema) for command in commands),
    )


def _evictions(core: _core.Advice) -> tuple[str, str, tuple[str, ...]]:
    reason = (
        "the table is full, so statistics are lost; how many, and at what cost, depends on how "
        "often it evicts"
        if core.grounds.is_table_full
        else "nothing that was given shows whether the table evicts"
    )
    if core.grounds.version < FIRST_VERSION_WITH_INFO:
        action = "Take two snapshots, which show the entries that come and go."
        return reason, action, (f"{_CAPTURE} --interval-s 60",)
    given_as = "save it as --info" if core.grounds.has_export else "give --observed-deallocs-per-s"
    return (
        reason,
        f"Read how fast dealloc grows, and {given_as}.",
        ("SELECT dealloc, stats_reset, now() FROM pg_stat_statements_info;",),
    )


def suspects(core: _core.Advice) -> tuple[str, ...]:
    found = []
    may_evict = not core.grounds.knows_evictions and core.diagnosis == "unknown"
    if may_evict and (
        core.grounds.is_table_full or any(s.assumes_evictions for s in core.symptoms)
    ):
        found.append("eviction")
    for symptom in core.symptoms:
        if symptom.verdict in ("partly", "not_accounted"):
            found += _SUSPECTS[symptom.parameter]
    return tuple(dict.fromkeys(found))


def confidence(core: _core.Advice, to_fetch: Fetch | None) -> tuple[str, str]:
    """A level, and its reason, to follow "because"."""
    grounds = core.grounds
    if core.diagnosis == "unknown":
        return "low", "something that matters is unknown"
    if not core.harms:
        if grounds.has_export and grounds.knows_load:
            return (
                "high",
                "the view and the load are known, and even the worst estimate is harmless",
            )
        return (
            "medium",
            "even the worst estimate is harmless, but it rests on a partial description",
        )
    worst = core.harms[0]
    if worst.is_read and not grounds.lacks_texts:
        return "high", "what you gave shows the harm directly"
    depends_on_load = worst.name in ("throughput", "time", "pause", "lost_queries", "log_volume")
    if to_fetch and to_fetch.name != "readers" and (depends_on_load or "text" in to_fetch.name):
        return "medium", to_fetch.reason
    if depends_on_load and not grounds.knows_load:
        return "medium", "the load is unknown, and is taken to be all that the server can do"
    if worst.name in ("throughput", "time") and not grounds.knows_machine:
        return "medium", "the machine is unknown"
    if worst.severity < _CLEAR_SEVERITY:
        return "medium", "the worst harm would be too small to report if it were half as large"
    return "high", "the worst harm would matter even if it were half as large"
