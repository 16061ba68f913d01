"""Reads a live server's statistics into files. It changes nothing there."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql

from pgstatsim.errors import InputError
from pgstatsim.output_file import whole_folder
from pgstatsim.scenario import FORMAT_VERSION as SCENARIO_FORMAT_VERSION
from pgstatsim.text_layout import join_sections, paragraph, warning_lines

FORMAT_VERSION = 1

_MOST_SECONDS = 86_400
_CONNECT_TIMEOUT_S = 15
_SETTINGS_SQL = (
    "SELECT name, setting FROM pg_catalog.pg_settings WHERE name LIKE 'pg_stat_statements.%' "
    "OR name IN ('server_version', 'work_mem', 'compute_query_id')"
)
# A spreadsheet would run a text that starts like a formula.
_QUERY_AS_TEXT = sql.SQL(
    "CASE WHEN query ~ '^[=+@[:cntrl:]-]' THEN '''' || query ELSE query END AS query"
)
# libpq's own words are not repeated, since a mistyped password can end up in them.
_CONNECTION_CAUSES = {
    "password": "the password is missing or wrong; put it in ~/.pgpass or PGPASSWORD",
    "pg_hba.conf": "pg_hba.conf does not let this client in",
    "authentication": "authentication failed; check the user",
    "does not exist": "the role or the database does not exist",
    "refused": "the connection was refused; check the host, the port, and that the server runs",
    "No such file": "no server listens on that socket; check the host and the port",
    "timeout": "the server does not answer; check the host and the firewall",
    "resolve": "the host's name is unknown",
    "translate": "the host's name is unknown",
    "SSL": "the SSL settings do not match the server's",
}


@dataclass(frozen=True, kw_only=True)
class Capture:
    """The answer of `capture`; `print` shows it."""

    #: The scenario that names the other files, for `advise` or `predict`.
    scenario_file: str
    entries: int
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return what `pgstatsim capture --json` prints."""
        return {"format_version": FORMAT_VERSION, **asdict(self), "warnings": list(self.warnings)}

    def __str__(self) -> str:
        line = (
            f"Saved {self.entries:,} entries. Next, with your --machine and --clients: "
            f"pgstatsim advise {self.scenario_file}"
        )
        return join_sections([paragraph(line)], warning_lines(self.warnings))


def capture(
    conninfo: str = "",
    /,
    *,
    output: str | os.PathLike[str] = "capture",
    texts: bool = False,
    seconds: float | None = None,
) -> Capture:
    """Save a server's view, info view and settings in the new folder `output`.

    `conninfo` is any libpq connection string. Query texts are read only with `texts`. With
    `seconds`, two snapshots are taken so far apart. Bad input raises InputError.
    """
    if seconds is not None and not 0 < seconds <= _MOST_SECONDS:
        raise InputError(f"seconds must be above 0 and at most {_MOST_SECONDS:,}, not {seconds:g}")
    with whole_folder(output) as folder:
        files = {}
        if seconds is not None:
            with _reading(conninfo) as reader:
                files = reader.save_snapshot(folder, "earlier_", texts=False)
            time.sleep(seconds)
        with _reading(conninfo) as reader:
            files |= reader.save_snapshot(folder, "", texts=texts)
            reader.save(sql.SQL(_SETTINGS_SQL), folder / "settings.csv")
        lines = [
            f'{key} = "{name}"\n' for key, name in {**files, "settings": "settings.csv"}.items()
        ]
        (folder / "scenario.toml").write_text(
            f"format_version = {SCENARIO_FORMAT_VERSION}\n{''.join(lines)}", encoding="utf-8"
        )
    return Capture(
        scenario_file=os.fspath(Path(output) / "scenario.toml"),
        entries=reader.entries,
        warnings=tuple(_warnings(reader, texts=texts, has_two=seconds is not None)),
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
            *(f"\\copy ({query}) TO '{name}' CSV HEADER" for name, query in copies.items()),
        ]
    )


class _Reader:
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
        self.entries = self.save(query, folder / f"{prefix}workload.csv")
        if self.has_info:
            files[f"{prefix}info"] = f"{prefix}info.csv"
            info = sql.Identifier(self._schema, "pg_stat_statements_info")
            query = sql.SQL("SELECT *, clock_timestamp() FROM {}").format(info)
            self.save(query, folder / f"{prefix}info.csv")
        return files

    def save(self, query: sql.Composable, path: Path) -> int:
        command = sql.SQL("COPY ({}) TO STDOUT WITH CSV HEADER").format(query)
        with path.open("wb") as stream, self._cursor.copy(command) as copy:
            stream.writelines(copy)
        return self._cursor.rowcount

    def _value(self, query: str) -> Any:
        row = self._cursor.execute(query).fetchone()
        return row and row[0]


@contextmanager
def _reading(conninfo: str) -> Iterator[_Reader]:
    try:
        options: dict[str, Any] = {"connect_timeout": _CONNECT_TIMEOUT_S, "client_encoding": "UTF8"}
        is_bare_name = conninfo and "=" not in conninfo and "://" not in conninfo
        given = (
            {"dbname": conninfo} if is_bare_name else psycopg.conninfo.conninfo_to_dict(conninfo)
        )
        connection = psycopg.connect(**{**options, **given}, fallback_application_name="pgstatsim")
    except (psycopg.ProgrammingError, UnicodeError):
        raise InputError(
            'the connection string is not valid; write it like "host=db user=me dbname=app"'
        ) from None
    except psycopg.Error as error:
        causes = (cause for words, cause in _CONNECTION_CAUSES.items() if words in str(error))
        cause = next(causes, "psql with the same string tells why")
        raise InputError(f"cannot connect: {cause}; --print-sql needs no connection") from None
    try:
        with connection, connection.cursor() as cursor:
            connection.read_only = True
            yield _Reader(cursor)
    except psycopg.errors.ObjectNotInPrerequisiteState:
        raise InputError(
            "the server has not loaded the module; add pg_stat_statements to "
            "shared_preload_libraries, and restart it"
        ) from None
    except psycopg.errors.InsufficientPrivilege:
        raise InputError(
            "this role may not read pg_stat_statements; have it granted USAGE on the extension's "
            "schema, and pg_read_all_stats"
        ) from None
    except psycopg.Error as error:
        cause = error.diag.message_primary or "the connection was lost"
        raise InputError(f"the server did not give its statistics: {cause}") from None


def _warnings(reader: _Reader, *, texts: bool, has_two: bool) -> Iterator[str]:
    if not reader.sees_all:
        yield (
            "the ids and texts of other roles' queries are hidden from this one; have an "
            "administrator GRANT pg_read_all_stats TO it"
        )
    if not reader.has_info and not has_two:
        yield (
            "there is no info view, so evictions are unknown; give seconds for two snapshots, or "
            "from PostgreSQL 14 run ALTER EXTENSION pg_stat_statements UPDATE"
        )
    if not texts:
        yield (
            "without texts, their sizes and most families stay unknown; texts reads them, which "
            "costs the server as much as one scrape"
        )
