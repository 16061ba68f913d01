"""The queries that read a server's statistics."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql

from pgstatsim.errors import InputError

_SETTINGS_SQL = (
    "SELECT name, setting FROM pg_catalog.pg_settings WHERE name LIKE 'pg_stat_statements.%' "
    "OR name IN ('server_version', 'work_mem', 'compute_query_id')"
)
# A spreadsheet would run a text that starts like a formula.
_QUERY_AS_TEXT = sql.SQL(
    "CASE WHEN query ~ '^[=+@[:cntrl:]-]' THEN '''' || query ELSE query END AS query"
)
_SPREADSHEET_WARNING = (
    "-- workload.csv holds the texts as they are. A spreadsheet would run one that starts with =."
)


def sql_to_run(*, texts: bool) -> str:
    """A psql script that makes the same files, for those who cannot connect from here."""
    view = "pg_stat_statements" if texts else "pg_stat_statements(false)"
    copies = {
        "settings.csv": _SETTINGS_SQL,
        "workload.csv": f"SELECT * FROM {view}",
        "info.csv": "SELECT *, now() FROM pg_stat_statements_info",
    }
    return "\n".join(
        [
            "-- Run this with psql -X -f FILE. The last line needs PostgreSQL 14. Then:",
            "-- pgstatsim advise --workload workload.csv --info info.csv --settings settings.csv",
            *([_SPREADSHEET_WARNING] if texts else []),
            *(f"\\copy ({query}) TO '{name}' CSV HEADER" for name, query in copies.items()),
        ]
    )


class Reader:
    def __init__(self, cursor: psycopg.Cursor[Any]) -> None:
        self._cursor = cursor
        self.entries = 0
        cursor.execute("SET LOCAL DateStyle = ISO; SET LOCAL statement_timeout = '10min'")
        self._schema = self._value(
            "SELECT nspname FROM pg_catalog.pg_extension e JOIN pg_catalog.pg_namespace n "
            "ON n.oid = extnamespace WHERE extname = 'pg_stat_statements'"
        )
        if self._schema is None:
            raise InputError(
                "this database lacks the extension; connect to one that has it, or have an "
                "administrator run CREATE EXTENSION pg_stat_statements"
            )
        self.has_info = bool(
            self._value(
                "SELECT 1 FROM pg_catalog.pg_class WHERE relname = 'pg_stat_statements_info'"
            )
        )
        self.sees_all = bool(
            self._value(
                "SELECT 1 FROM pg_catalog.pg_roles WHERE (rolname = current_user AND rolsuper) "
                "OR (rolname = 'pg_read_all_stats' AND pg_catalog.pg_has_role(oid, 'USAGE'))"
            )
        )

    def save_snapshot(self, folder: Path, prefix: str, *, texts: bool) -> dict[str, str]:
        files = {f"{prefix}workload": f"{prefix}workload.csv"}
        view = sql.SQL("{}({})").format(sql.Identifier(self._schema, "pg_stat_statements"), texts)
        self._cursor.execute(sql.SQL("SELECT * FROM {} LIMIT 0").format(view))
        columns: list[sql.Composable] = [
            sql.Identifier(column.name)
            for column in self._cursor.description or ()
            if column.name != "query"
        ]
        listed = sql.SQL(", ").join([*columns, _QUERY_AS_TEXT] if texts else columns)
        query = sql.SQL("SELECT {} FROM {}").format(listed, view)
        self.entries = self._save(query, folder / f"{prefix}workload.csv")
        if self.has_info:
            files[f"{prefix}info"] = f"{prefix}info.csv"
            info = sql.Identifier(self._schema, "pg_stat_statements_info")
            query = sql.SQL("SELECT *, clock_timestamp() FROM {}").format(info)
            self._save(query, folder / f"{prefix}info.csv")
        return files

    def save_settings(self, folder: Path) -> dict[str, str]:
        self._save(sql.SQL(_SETTINGS_SQL), folder / "settings.csv")
        return {"settings": "settings.csv"}

    def _save(self, query: sql.Composable, path: Path) -> int:
        command = sql.SQL("COPY ({}) TO STDOUT WITH CSV HEADER").format(query)
        with path.open("wb") as stream, self._cursor.copy(command) as copy:
            stream.writelines(copy)
        return self._cursor.rowcount

    def _value(self, query: str) -> Any:
        row = self._cursor.execute(query).fetchone()
        return row and row[0]
