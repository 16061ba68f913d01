"""The queries that read a server's statistics."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql

from pgstatsim.base.server_settings import MODELLED_LIBRARIES, MODULE, SETTING_OF_PARAMETER
from pgstatsim.errors import InputError
from pgstatsim.readers.exports.scrapes import OWN_MARK
from pgstatsim.readers.host.setting_forms import KEPT_SETTINGS
from pgstatsim.readers.host.settings import SCHEMA_SETTING

EXTENSION_SCHEMA_SQL = (
    "SELECT nspname FROM pg_catalog.pg_extension e JOIN pg_catalog.pg_namespace n "
    "ON n.oid = extnamespace WHERE extname = 'pg_stat_statements'"
)
_NAMES = ", ".join(f"'{name}'" for name in KEPT_SETTINGS)
_IS_KEPT = f"(name IN ({_NAMES}) OR name ~ '^({'|'.join((MODULE, *MODELLED_LIBRARIES))})[.]')"
# A spreadsheet would run a log_line_prefix that starts like a formula.
SETTINGS_SQL = (
    "SELECT name, CASE WHEN setting ~ '^[=+@[:cntrl:]-]' AND vartype = 'string' "
    "THEN chr(39) || setting ELSE setting END AS setting "
    f"FROM pg_catalog.pg_settings WHERE {_IS_KEPT} "
    f"UNION ALL SELECT '{SCHEMA_SETTING}', nspname::text FROM ({EXTENSION_SCHEMA_SQL}) found "
    "WHERE nspname ~ '^[[:alpha:]_]' "
    f"UNION ALL SELECT '{SETTING_OF_PARAMETER['pg_stat_kcache_version']}', default_version "
    "FROM pg_catalog.pg_available_extensions WHERE name = 'pg_stat_kcache' "
    "AND default_version ~ '^[0-9]+[.][0-9]+([.][0-9]+)?$'"
)
# A spreadsheet would run a text that starts like a formula.
_QUERY_AS_TEXT = sql.SQL(
    "CASE WHEN query ~ '^[=+@[:cntrl:]-]' THEN '''' || query ELSE query END AS query"
)
_FIRST_VERSION_TO_GRANT_FILES = 11


@dataclass(frozen=True)
class Snapshot:
    #: Parameters of a scenario, and the names of their files.
    files: dict[str, str]
    workload: Path
    has_texts: bool
    entries: int
    #: By this machine's monotonic clock.
    taken_s: float
    commits: int
    deallocs: int
    #: Since the reset, or else since the server's start.
    age_s: float


class Reader:
    """It sets nothing beyond a transaction, so that it works behind a pooler."""

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection
        self.version = connection.info.server_version // 10_000
        self._schema = self.value(EXTENSION_SCHEMA_SQL)
        if self._schema is None:
            raise InputError(
                "this database lacks the extension; connect to one that has it, or have an "
                "administrator run CREATE EXTENSION pg_stat_statements"
            )
        self.view = sql.Identifier(self._schema, "pg_stat_statements")
        self.has_info = bool(
            self.value(
                "SELECT 1 FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n "
                "ON n.oid = relnamespace WHERE relname = 'pg_stat_statements_info' "
                "AND nspname = %s",
                self._schema,
            )
        )
        self.sees_all = bool(
            self.value(
                "SELECT 1 FROM pg_catalog.pg_roles WHERE (rolname = current_user AND rolsuper) "
                "OR (rolname = 'pg_read_all_stats' AND pg_catalog.pg_has_role(oid, 'USAGE'))"
            )
        )

    def save_snapshot(self, folder: Path, prefix: str, *, texts: bool) -> Snapshot:
        files = {f"{prefix}workload": f"{prefix}workload.csv"}
        view = sql.SQL("{}({})").format(self.view, texts)
        select = sql.SQL(f"SELECT {OWN_MARK} {{}} FROM {{}}")
        with self._transaction():
            empty = select.format(sql.SQL("*"), view) + sql.SQL(" LIMIT 0")
            columns: list[sql.Composable] = [
                sql.Identifier(column.name)
                for column in self._connection.execute(empty).description or ()
                if column.name != "query"
            ]
            listed = sql.SQL(", ").join([*columns, _QUERY_AS_TEXT] if texts else columns)
            taken_s = time.monotonic()
            commits = self.value(
                "SELECT sum(xact_commit + xact_rollback) FROM pg_catalog.pg_stat_database"
            )
            # The info view comes first, since sending the texts may take long.
            counts: str | sql.Composed = (
                "SELECT 0, extract(epoch FROM now() - pg_postmaster_start_time())"
            )
            if self.has_info:
                files[f"{prefix}info"] = f"{prefix}info.csv"
                info = sql.Identifier(self._schema, "pg_stat_statements_info")
                query = select.format(sql.SQL("*, clock_timestamp()"), info)
                self._save(query, folder / f"{prefix}info.csv")
                counts = select.format(
                    sql.SQL("dealloc, extract(epoch FROM clock_timestamp() - stats_reset)"), info
                )
            ((deallocs, age_s),) = self.rows(counts)
            workload = folder / f"{prefix}workload.csv"
            entries = self._save(select.format(listed, view), workload)
        return Snapshot(
            files, workload, texts, entries, taken_s, int(commits), deallocs, float(age_s)
        )

    def save_settings(self, folder: Path) -> dict[str, str]:
        with self._transaction():
            self._save(sql.SQL(SETTINGS_SQL), folder / "settings.csv")
        return {"settings": "settings.csv"}

    def setting_that_stops_recording(self) -> str | None:
        found: str | None = self.value(
            "SELECT name || ' is ' || setting FROM pg_catalog.pg_settings WHERE (name, setting) "
            "IN (('pg_stat_statements.track', 'none'), ('compute_query_id', 'off'))"
        )
        return found

    def settings_of_own_role(self) -> list[str]:
        """Agents' roles often turn logging off for themselves."""
        return [
            name
            for (name,) in self.rows(
                f"SELECT name FROM pg_catalog.pg_settings WHERE {_IS_KEPT} AND name <> 'work_mem' "
                "AND source IN ('user', 'database user', 'client') ORDER BY name"
            )
        ]

    def text_file_bytes(self) -> int | None:
        """None unless this role may look at files."""
        may_look = self.version >= _FIRST_VERSION_TO_GRANT_FILES and self.value(
            "SELECT pg_catalog.has_function_privilege("
            "'pg_catalog.pg_stat_file(text, boolean)', 'EXECUTE')"
        )
        if not may_look:
            return None
        size: int | None = self.value(
            "SELECT size FROM pg_catalog.pg_stat_file('pg_stat_tmp/pgss_query_texts.stat', true)"
        )
        return size

    def rows(self, query: str | sql.Composed, *parameters: object) -> list[Any]:
        return self._connection.execute(query, parameters or None).fetchall()

    def value(self, query: str, *parameters: object) -> Any:
        return next((row[0] for row in self.rows(query, *parameters)), None)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._connection.transaction():
            self._connection.execute(
                "SET LOCAL DateStyle = ISO; SET LOCAL statement_timeout = '10min'"
            )
            yield

    def _save(self, query: sql.Composable, path: Path) -> int:
        command = sql.SQL("COPY ({}) TO STDOUT WITH CSV HEADER").format(query)
        with path.open("wb") as stream, self._connection.cursor() as cursor:
            with cursor.copy(command) as copy:
                stream.writelines(copy)
            return cursor.rowcount
