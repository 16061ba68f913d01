"""For each remedy: what to paste, what it really takes, and how to see that it worked."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from pgstatsim import _core
from pgstatsim.advice.fields import Remedy
from pgstatsim.advice.harm_words import is_of_the_module
from pgstatsim.display.numbers import duration, frequency, size
from pgstatsim.scenarios.scenario import as_words

FIRST_VERSION_WITH_INFO = 14
TEXT_FILE_SQL = "SELECT size FROM pg_stat_file('pg_stat_tmp/pgss_query_texts.stat');"
LOG_SIZE_SQL = "SELECT now(), sum(size) FROM pg_ls_logdir();"
WAIT_EVENTS_SQL = (
    "SELECT wait_event, count(*) FROM pg_stat_activity WHERE state = 'active' GROUP BY 1;"
)
_RESET = "SELECT pg_stat_statements_reset()"
_OF_THE_EXTENSION = re.compile(r"(?:(?<=FROM )|(?<=SELECT ))pg_stat_statements")
_MANAGED = "On a managed service it goes into the parameter group, if the service allows it."
_EFFORTS = {
    "reload": f"It takes a superuser and a reload, and no restart. {_MANAGED}",
    "restart": f"It takes a superuser and a restart. {_MANAGED}",
    "reconnect": "It takes effect only once the agent has reconnected, behind a pooler too.",
    "job": (
        "It takes a scheduler such as pg_cron, and a role that may execute the reset, which a "
        "managed service may not grant. Let it run just after a scrape."
    ),
    "reset": "It takes a role that may execute the reset, which a managed service may not grant.",
    "upgrade": "It takes a major upgrade, with its downtime and tests.",
    "application_change": "It takes a change of the application, and its deployment.",
}
_AGENT_EFFORT = "It takes a change of the agent's configuration, and nothing on the server."
_CRON_SCHEDULES = {
    604_800: "0 3 * * 0",
    86_400: "0 3 * * *",
    3600: "0 * * * *",
    600: "*/10 * * * *",
}
_REWRITES = {
    "in_lists": "SELECT * FROM orders WHERE id = ANY($1);  -- for IN ($1, $2, ...)",
    "multi_row_values": "INSERT INTO t (a, b) SELECT * FROM unnest($1::int[], $2::text[]);",
    "savepoints": "SAVEPOINT level_1;  -- one name for each depth; Django: atomic(savepoint=False)",
    "set": "SELECT set_config('app.request_id', $1, true);  -- for SET LOCAL",
    "do_blocks": "SELECT do_the_work($1, $2);  -- a function with the body of the DO block",
    "temporary_tables": "CREATE TEMP TABLE IF NOT EXISTS scratch (id int) ON COMMIT DELETE ROWS;",
    "cursors": "DECLARE page CURSOR FOR SELECT * FROM orders;  -- the same name each time",
    "prepared_names": "DEALLOCATE ALL;  -- for one DEALLOCATE under each generated name",
    "schemas": "SELECT * FROM orders WHERE tenant_id = $1;  -- for a schema for each tenant",
    "roles": "SELECT set_config('app.tenant', $1, true);  -- under one role, for SET ROLE",
    "calls": "CALL do_the_work($1, $2);  -- for literal arguments",
    "comments": "COMMIT;  -- without a trace id or another comment that changes",
}
_ONE_OFFS_SQL = "SELECT count(*) FROM pg_stat_statements(false) WHERE calls = 1;"


def with_instructions(
    remedy: Remedy, after: _core.Prediction, version: int, schema: str | None
) -> Remedy:
    steps, effort = _steps(remedy)
    piles_up = any(relief.name in ("junk", "text_file") for relief in remedy.reliefs)
    if piles_up and remedy.requires in ("reload", "application_change"):
        steps.append(f"{_RESET};  -- then empty the table, which also erases all statistics")
    check, check_sql = _check(remedy, after.figures, version)
    return replace(
        remedy,
        steps=tuple(qualified(step, schema) for step in steps),
        effort=effort,
        check=check,
        check_sql=qualified(check_sql, schema),
    )


def qualified(statement: str, schema: str | None) -> str:
    """With the extension's schema before its views and functions."""
    if not schema or schema in ("public", "pg_catalog") or not schema.isprintable():
        return statement
    prefix = '"{}".'.format(schema.replace('"', '""'))
    if "cron.schedule" in statement:
        # There the name stands in a string.
        prefix = prefix.replace("'", "''")
    return _OF_THE_EXTENSION.sub(lambda found: prefix + found[0], statement)


def _steps(remedy: Remedy) -> tuple[list[str], str]:
    if remedy.requires == "reset":
        return [f"{_RESET};"], _EFFORTS["reset"]
    name, value = next((n, v) for n, v in remedy.changes.items() if n != "export_version")
    effort = _EFFORTS[remedy.requires]
    if remedy.requires in ("reload", "restart"):
        then = "SELECT pg_reload_conf();" if remedy.requires == "reload" else "-- Then restart."
        return [*(_setting_step(*change) for change in remedy.changes.items()), then], effort
    if name == "rewritten":
        return [_REWRITES[family] for family in value.split("+")], effort
    if name == "work_mem_kb":
        return [f"ALTER ROLE the_agents_role SET work_mem = '{value // 1024}MB';"], effort
    if name == "reset_interval_s":
        return [f"SELECT cron.schedule('{_CRON_SCHEDULES[value]}', '{_RESET}');"], effort
    step, own_effort = {
        "showtext": (
            "SELECT * FROM pg_stat_statements(showtext := false);  -- in the agent, for the view",
            "It takes a change of the agent's query or options, which not every agent allows.",
        ),
        "scrape_agents": ("# Turn the collector for this view off in all but one.", _AGENT_EFFORT),
        "scrape_interval_s": (
            f"scrape_interval: {str(value).removesuffix('.0')}s  # as Prometheus names it",
            _AGENT_EFFORT,
        ),
        "clients": (
            f"max_db_connections = {value}  # as PgBouncer names it, in transaction mode",
            "It takes a pooler in front of the server, or smaller pools in the application.",
        ),
        "clock_read_ns": (
            "echo tsc > /sys/devices/system/clocksource/clocksource0/current_clocksource",
            (
                "It takes root on the host, or another instance type. A managed service allows "
                "only the second."
            ),
        ),
        "pg_version": (f"pg_upgrade --check  # from the binaries of PostgreSQL {value}", effort),
        "distinct_ratio": (
            (
                "SELECT left(query, 40), count(*) FROM pg_stat_statements WHERE calls = 1 "
                "GROUP BY 1 ORDER BY 2 DESC LIMIT 10;"
            ),
            effort,
        ),
    }[name]
    return [step], own_effort


def _setting_step(name: str, value: object) -> str:
    parameter = _core.find_parameter(name)
    if parameter.is_library:
        return f"SHOW shared_preload_libraries;  -- set it again, without {name}"
    if name == "pg_stat_kcache_version":
        return "ALTER EXTENSION pg_stat_kcache UPDATE;  -- once the new package is installed"
    # The thresholds take a unit, and the periods of pg_wait_sampling do not.
    unit = "ms" * (parameter.unit == "ms" and parameter.min < 0)
    return f"ALTER SYSTEM SET {parameter.setting} = '{as_words(value)}{unit}';"


def _check(remedy: Remedy, figures: Mapping[str, float], version: int) -> tuple[str, str]:
    """By the worst harm that the remedy relieves."""
    cause = remedy.reliefs[0].cause if remedy.reliefs else "eviction"
    if remedy.requires == "job" or cause == "compaction":
        peak = "stay small" if remedy.unknown else _under(figures["text_file_peak_bytes"])
        return f"The text file should {peak}. Reading its size takes a superuser.", TEXT_FILE_SQL
    if cause == "readers":
        spill_bytes = figures["scrape_temp_bytes"]
        growth = f"grow by {size(spill_bytes)}" if spill_bytes else "no longer grow"
        return (
            (
                f"A scrape should take about {duration(figures['scrape_ms'] / 1000)}, and "
                f"this sum should {growth} with each scrape."
            ),
            "SELECT sum(temp_bytes) FROM pg_stat_database;",
        )
    if cause == "hot_entry":
        return "Under load, SpinDelay and pg_stat_statements should be rare.", WAIT_EVENTS_SQL
    if any(relief.name == "log_volume" for relief in remedy.reliefs):
        per_day = figures.get("log_bytes_per_day", 0)
        growth = f"grow by about {size(per_day)} a day" if per_day >= 1 else "hardly grow"
        return f"The log should {growth}. This shows the logging collector's files.", LOG_SIZE_SQL
    if cause == "bookkeeping" or not is_of_the_module(cause):
        return (
            "At the same CPU use, this should grow faster by the gain in capacity.",
            "SELECT sum(xact_commit) FROM pg_stat_database;",
        )
    if version < FIRST_VERSION_WITH_INFO:
        return "After a reset, this should stay well below max.", _ONE_OFFS_SQL
    per_s = remedy.deallocs_per_s if remedy.reliefs else 0
    growth = f"then go up only {frequency(1 / per_s)}" if per_s else "stop growing"
    return f"The count of deallocs should {growth}.", "SELECT dealloc FROM pg_stat_statements_info;"


def _under(size_bytes: float) -> str:
    # Until its first pass, the module compacts no file that is smaller.
    return f"stay under about {size(max(size_bytes, 10e6))}"
