"""A server's settings: postgresql.conf, or an export of pg_settings or of SHOW ALL."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from pgstatsim import _core
from pgstatsim.base.server_settings import LIBRARIES, MODULE, SETTING_OF_PARAMETER
from pgstatsim.errors import InputError
from pgstatsim.readers.tables import psql
from pgstatsim.readers.tables.table import Table
from pgstatsim.readers.text.file import Source, TextFile, open_text

#: No setting of PostgreSQL's. A capture notes the extension's schema under this name.
SCHEMA_SETTING = "pgstatsim.extension_schema"

_MAX_FILE_BYTES = 4 << 20
_PARAMETERS = {
    **{setting: parameter for parameter, setting in SETTING_OF_PARAMETER.items()},
    "work_mem": "work_mem_kb",
    "server_version": "pg_version",
}
_KILOBYTES = {"B": 1 / 1024, "": 1, "kB": 1, "MB": 1 << 10, "GB": 1 << 20, "TB": 1 << 30}
_NAME = re.compile(r"[a-z_][a-z0-9_.$]*")
_SIZE = re.compile(r"(\d{1,18}(?:\.\d*)?)\s*([kMGT]?B|)")
_VERSION = re.compile(r"(9\.\d)|\d{1,18}(?!\d)")
_LINE = re.compile(
    r"\s*([A-Za-z_][\w.]*)(?:\s*=\s*|\s+)('(?:[^'\\]|\\.|'')*+'|[^\s#'=]+)\s*(?:#.*)?"
)
_TABLE_HEADING = re.compile(
    r"^(?=[^#=\n]*\bname\b)[^#=\n]*(?:[,;|\t│][^\w,;|\t│]*+setting\b|\bsetting\W*[,;|\t│])"
    r"|^setting *[|│]|\"setting\"\s*:",
    re.MULTILINE | re.IGNORECASE,
)
_WELL_KNOWN = re.compile(
    rf"^(?:#|[^\S\n])*+(?:{MODULE}\.\w+|shared_preload_libraries|work_mem|shared_buffers"
    r"|max_connections|listen_addresses)\s*=",
    re.MULTILINE | re.IGNORECASE,
)

#: A line's number, a setting and its value.
_Setting: TypeAlias = tuple[int, str, str]


@dataclass(frozen=True)
class Settings:
    #: By the names of a scenario. Other settings are not kept, since some hold passwords.
    parameters: dict[str, str]
    warnings: tuple[str, ...]
    schema: str | None = None


def looks_like_settings(head: str) -> bool:
    return bool(_WELL_KNOWN.search(head) or _TABLE_HEADING.search(head))


def read_settings(source: Source) -> Settings:
    with open_text(source) as file:
        name, text = file.name, file.read(_MAX_FILE_BYTES)
    is_table = _TABLE_HEADING.search(text)
    found = list(_table_rows(name, text) if is_table else _conf_lines(name, text))
    if not found and not _WELL_KNOWN.search(text):
        raise InputError.at(name, "it holds no setting; give postgresql.conf or pg_settings")
    # As in PostgreSQL, the last one counts.
    last = {setting.lower(): (line, value) for line, setting, value in found}
    parameters, warnings = {}, []
    for setting, (line, value) in last.items():
        if setting in _PARAMETERS:
            try:
                parameters[_PARAMETERS[setting]] = checked_value(_PARAMETERS[setting], value)
            except InputError as error:
                raise InputError.at(name, str(error), line=line) from None
        elif setting.startswith("include"):
            warnings.append(f"{name} includes other files, which are not read; export pg_settings")
        elif setting == LIBRARIES and MODULE not in value:
            warnings.append(f"{name} does not load {MODULE}; the answer is for a server that does")
    if odd_lines := [line for line, setting, _ in found if _is_odd(setting.lower())]:
        others = f" (nor on {len(odd_lines) - 1:,} more)" if odd_lines[1:] else ""
        warnings.append(
            f"{name}, line {odd_lines[0]}: the name is not that of a setting{others}, so its "
            "value is not used; correct it"
        )
    _, schema = last.get(SCHEMA_SETTING, (0, None))
    return Settings(parameters, tuple(dict.fromkeys(warnings)), schema)


def _is_odd(setting: str) -> bool:
    if setting.startswith(f"{MODULE}."):
        return setting not in _PARAMETERS and setting != f"{MODULE}.save"
    return not _NAME.fullmatch(setting)


def _table_rows(name: str, text: str) -> Iterator[_Setting]:
    how = 'export them with psql --csv -c "SELECT name, setting FROM pg_settings"'
    table = Table(TextFile(name, iter([text])), "setting", missing=f"it has no settings; {how}")
    if "name" not in table.columns:
        raise InputError.at(name, f"the settings have no name column; {how}")
    name_index, value_index = table.columns.index("name"), table.columns.index("setting")
    for line, cells in table:
        if cells[name_index].strip() or cells[value_index].strip():
            yield line, cells[name_index].strip(), cells[value_index].strip()


def _conf_lines(name: str, text: str) -> Iterator[_Setting]:
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if not (found := _LINE.fullmatch(line)):
            # The line is not repeated, since it may hold a password.
            problem = (
                psql.describe_error(line) or "this is not NAME = VALUE, as postgresql.conf has"
            )
            raise InputError.at(name, problem, line=number)
        yield number, found[1], found[2].removeprefix("'").removesuffix("'")


def checked_value(parameter: str, value: str) -> str:
    """A setting's value as its parameter takes it."""
    declared = _core.find_parameter(parameter)
    if parameter == "work_mem_kb" and (size := _SIZE.fullmatch(value)):
        value = str(round(float(size[1]) * _KILOBYTES[size[2]]))
    elif parameter == "pg_version" and (version := _VERSION.match(value)):
        value = version[1] or str(min(int(version[0]), int(declared.choices[-1])))
    elif declared.kind == "switch" or parameter == "compute_query_id":
        # PostgreSQL takes any unambiguous start of these words.
        meanings = {"true": "on", "yes": "on", "1": "on", "false": "off", "no": "off", "0": "off"}
        words = {**meanings, "off": "off", "on": "on", "regress": "auto"}
        fitting = {meaning for word, meaning in words.items() if word.startswith(value.lower())}
        value = fitting.pop() if len(fitting) == 1 else value
    _core.Scenario().set(parameter, value)
    return value
