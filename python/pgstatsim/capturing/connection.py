"""A read-only connection, whose failures say what to do and never repeat a password."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg

from pgstatsim.capturing.queries import Reader
from pgstatsim.errors import InputError

_CONNECT_TIMEOUT_S = 15
# libpq's own words are not repeated, since a mistyped password can end up in them.
_CONNECTION_CAUSES = {
    "password": "the password is missing or wrong; put it in ~/.pgpass or PGPASSWORD",
    "pg_hba.conf": "pg_hba.conf does not let this client in",
    "authentication": "authentication failed; check the user",
    'FATAL:  role "': "the role does not exist; check the user",
    "does not exist": (
        "the database does not exist; name it with dbname= or PGDATABASE, since the default is "
        "the role's own name"
    ),
    "refused": "the connection was refused; check the host, the port, and that the server runs",
    "No such file": "no server listens on that socket; check the host and the port",
    "timeout": "the server does not answer; check the host and the firewall",
    "resolve": "the host's name is unknown",
    "translate": "the host's name is unknown",
    "SSL": "the SSL settings do not match the server's",
}


@contextmanager
def reading(conninfo: str) -> Iterator[Reader]:
    try:
        options: dict[str, Any] = {"connect_timeout": _CONNECT_TIMEOUT_S, "client_encoding": "UTF8"}
        is_bare_name = conninfo and "=" not in conninfo and "://" not in conninfo
        given = (
            {"dbname": conninfo} if is_bare_name else psycopg.conninfo.conninfo_to_dict(conninfo)
        )
        connection = psycopg.connect(
            **{**options, **given},
            fallback_application_name="pgstatsim",
            autocommit=True,
            # A pooler in transaction mode may give each statement another backend.
            prepare_threshold=None,
        )
    except (psycopg.ProgrammingError, UnicodeError):
        raise InputError(
            'the connection string is not valid; write it like "host=db user=me dbname=app"'
        ) from None
    except psycopg.Error as error:
        causes = (cause for words, cause in _CONNECTION_CAUSES.items() if words in str(error))
        cause = next(causes, "psql with the same string tells why")
        raise InputError(f"cannot connect: {cause}; --print-sql needs no connection") from None
    try:
        with connection:
            connection.read_only = True
            yield Reader(connection)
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
