"""A psql script that makes a capture's files, for those who cannot connect from here."""

from __future__ import annotations

from pgstatsim.capturing.queries import EXTENSION_SCHEMA_SQL, SETTINGS_SQL
from pgstatsim.storage.formats import VERSIONS

_SPREADSHEET_WARNING = (
    "-- workload.csv holds the texts as they are. A spreadsheet would run one that starts with =."
)
_CLIENTS_SQL = (
    "SELECT 'clients = ' || greatest(count(*) - 1, 1) FROM pg_stat_activity "
    "WHERE datid IS NOT NULL AND usesysid IS NOT NULL"
)


def sql_to_run(*, texts: bool) -> str:
    view = "pg_stat_statements" if texts else "pg_stat_statements(false)"
    lines = [f"format_version = {VERSIONS['scenario']}"]
    lines += [f'{name} = "{name}.csv"' for name in ("workload", "settings")]
    scenario_sql = " UNION ALL ".join(
        [
            *(f"SELECT '{line}'" for line in lines),
            """SELECT 'info = "info.csv"' WHERE to_regclass('pg_stat_statements_info') NOTNULL""",
            _CLIENTS_SQL,
        ]
    )
    return "\n".join(
        [
            "-- Run this with psql -X -f FILE (version 10 or later). Then:",
            "-- pgstatsim advise scenario.toml",
            *([_SPREADSHEET_WARNING] if texts else []),
            # One transaction keeps its backend and its settings behind a pooler.
            "BEGIN READ ONLY;",
            "SET LOCAL DateStyle = ISO;",
            f"SELECT set_config('search_path', quote_ident(({EXTENSION_SCHEMA_SQL})), true) \\gset",
            "SELECT to_regclass('pg_stat_statements_info') IS NOT NULL AS has_info \\gset",
            _copy(SETTINGS_SQL, "settings.csv"),
            _copy(f"SELECT * FROM {view}", "workload.csv"),
            "\\if :has_info",
            _copy("SELECT *, clock_timestamp() FROM pg_stat_statements_info", "info.csv"),
            "\\endif",
            f"\\copy ({scenario_sql}) TO 'scenario.toml'",
            "COMMIT;",
        ]
    )


def _copy(query: str, file_name: str) -> str:
    return f"\\copy ({query}) TO '{file_name}' CSV HEADER"
