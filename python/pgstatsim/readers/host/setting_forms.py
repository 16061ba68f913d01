"""The forms in which settings come, other than YAML: postgresql.conf, and psql's tables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from pgstatsim.base.server_settings import (
    LIBRARY_LISTS,
    LINE_PREFIX,
    MODELLED_LIBRARIES,
    MODULE,
    SETTING_OF_PARAMETER,
    TRACK_FUNCTIONS,
)
from pgstatsim.errors import InputError
from pgstatsim.readers.tables import psql
from pgstatsim.readers.tables.aligned import is_rule
from pgstatsim.readers.tables.columns import find_column
from pgstatsim.readers.tables.expanded import starts_record
from pgstatsim.readers.tables.table import Table
from pgstatsim.readers.text.file import TextFile

#: The settings that are kept, besides those of libraries.
KEPT_SETTINGS = (
    *(setting for setting in SETTING_OF_PARAMETER.values() if "." not in setting),
    *(*LIBRARY_LISTS, LINE_PREFIX, TRACK_FUNCTIONS, "work_mem", "server_version"),
)
#: All those, and a few that nearly every server has.
WELL_KNOWN = (
    rf"(?:(?:{'|'.join((MODULE, *MODELLED_LIBRARIES))})\.\w+|{'|'.join(KEPT_SETTINGS)}"
    r"|shared_buffers|listen_addresses)"
)
#: Stands for the value of a setting that has several, or that a template is yet to fill in.
UNCLEAR = "(unclear)"
HOW_TO_EXPORT = 'export them with psql --csv -c "SELECT name, setting FROM pg_settings"'

_LINE = re.compile(
    r"\s*([A-Za-z_][\w.]*)(?:\s*=\s*|\s+)('(?:[^'\\]|\\.|'')*+'|[^\s#'=]+)\s*(?:#.*)?"
)
_ASSIGNMENT = re.compile(rf"^(?:#|[^\S\n])*+{WELL_KNOWN}\s*=", re.MULTILINE | re.IGNORECASE)
_LIST_HEADING = re.compile(
    r"^(?=[^#=\n]*\bname\b)[^#=\n]*(?:[,;|\t│][^\w,;|\t│]*+setting\b|\bsetting\W*[,;|\t│])"
    r"|^setting *[|│]|\"setting\"\s*:",
    re.MULTILINE | re.IGNORECASE,
)
# As \dconfig has it.
_CONFIG_HEADING = re.compile(r"^[ |│]*+parameter *[,|│] *value\b", re.MULTILINE | re.IGNORECASE)
_SHOWN_NAME = re.compile(rf"[ |│\"]*+({WELL_KNOWN})[ |│\"]*+", re.IGNORECASE)
_SHOWN_FIELD = re.compile(rf"[ |│]*+({WELL_KNOWN}) *[|│](.*)", re.IGNORECASE)
_SHOW = re.compile(rf"\bshow ({WELL_KNOWN})[;'\"]", re.IGNORECASE)
_ASKED_FOR = re.compile(rf"current_setting\('({WELL_KNOWN})'", re.IGNORECASE)


class Setting(NamedTuple):
    line: int
    name: str
    value: str


def has_assignments(text: str) -> bool:
    return bool(_ASSIGNMENT.search(text))


def has_list(text: str) -> bool:
    return bool(_LIST_HEADING.search(text) or _is_dconfig(text))


def listed_settings(name: str, text: str) -> Iterator[Setting]:
    """A row a setting, as pg_settings and SHOW ALL have them."""
    key = "value" if _is_dconfig(text) else "setting"
    table = Table(TextFile(name, iter([text])), key, missing=f"it has no settings; {HOW_TO_EXPORT}")
    name_index = find_column(table.columns, ("name", "parameter"))
    if name_index is None:
        raise InputError.at(name, f"the settings have no name column; {HOW_TO_EXPORT}")
    value_index = table.columns.index(key)
    for line, cells in table:
        if cells[name_index].strip() or cells[value_index].strip():
            yield Setting(line, cells[name_index].strip(), cells[value_index].strip())


def shown_settings(text: str) -> Iterator[Setting]:
    """The results of SHOW, whose one column bears the setting's name."""
    lines = [
        (number, line)
        for number, line in enumerate(text.splitlines(), start=1)
        if starts_record(line) or not is_rule(line)
    ]
    asked_for = ""
    for (_, line), (number, below) in pairwise(lines):
        if asked := _ASKED_FOR.search(line):
            asked_for = asked[1]
        heading = asked_for if line.strip(" |│") == "current_setting" else line
        if starts_record(line) and (field := _SHOWN_FIELD.fullmatch(below)):
            yield Setting(number, field[1], field[2].strip(" |│"))
        elif shown := _SHOWN_NAME.fullmatch(heading):
            yield Setting(number, shown[1], below.strip(' \t|│"'))
        elif (
            (bare := _SHOW.search(line))
            and re.fullmatch(r"\s*\w+\s*", below)
            and not _SHOWN_NAME.fullmatch(below)
        ):
            # psql -At prints no heading.
            yield Setting(number, bare[1], below.strip())


def assigned_settings(name: str, text: str, first_line: int = 1) -> Iterator[Setting]:
    """The lines of postgresql.conf."""
    for number, line in enumerate(text.splitlines(), start=first_line):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if not (found := _LINE.fullmatch(line)):
            # The line is not repeated, since it may hold a password.
            problem = (
                psql.describe_error(line) or "this is not NAME = VALUE, as postgresql.conf has"
            )
            raise InputError.at(name, problem, line=number)
        yield Setting(number, found[1], found[2].removeprefix("'").removesuffix("'"))


def _is_dconfig(text: str) -> bool:
    return bool(_CONFIG_HEADING.search(text) and re.search(WELL_KNOWN, text))
