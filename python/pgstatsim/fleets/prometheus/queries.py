"""The file that says what Prometheus is asked."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from pgstatsim import _core
from pgstatsim.base.arguments import File, path_of, texts_of
from pgstatsim.errors import InputError
from pgstatsim.scenarios.toml_file import read_table
from pgstatsim.storage.output_file import whole_folder

SHIPPED_FILES = tuple(Path(__file__).with_name(name) for name in ("queries.toml", "exporter.yaml"))

_LABEL = re.compile(r"[a-zA-Z_][a-zA-Z0-9_]*")
_KEYS = ("server_label", "alert", "parameters")


@dataclass(frozen=True)
class Queries:
    server_label: str
    alert: str
    by_parameter: dict[str, tuple[str, ...]]


def read_queries(path: File | None) -> Queries:
    """What the file leaves out of its three keys is as shipped."""
    name = str(SHIPPED_FILES[0])
    table = read_table(name, "queries")
    if path:
        name = path_of("queries", path)
        table |= read_table(name, "queries")
    try:
        return _checked(table)
    except InputError as error:
        raise InputError.at(name, str(error)) from None


def _checked(table: dict[str, object]) -> Queries:
    if other := next((key for key in table if key not in _KEYS), None):
        raise InputError(f"it has the key {other!r:.40}, and may have only {', '.join(_KEYS)}")
    label, alert, parameters = (table[key] for key in _KEYS)
    if not isinstance(label, str) or not _LABEL.fullmatch(label):
        raise InputError("server_label must be the name of a label, such as instance")
    if not isinstance(alert, str) or "$server" not in alert:
        raise InputError("alert must be a query in which $server stands for the server's label")
    if not isinstance(parameters, dict) or not parameters:
        raise InputError("parameters must be a table with a query for each")
    by_parameter = {}
    for key, queries in parameters.items():
        declared = _core.find_parameter(key)
        if declared.kind not in ("integer", "number") and declared.name != "pg_version":
            raise InputError(f"{declared.name} is not a number, so no query can give it")
        by_parameter[declared.name] = texts_of(key, queries)
    return Queries(label, alert, by_parameter)


def write_shipped_files(folder: File) -> None:
    with whole_folder(folder) as target:
        for path in SHIPPED_FILES:
            (target / path.name).write_bytes(path.read_bytes())
