"""Picks the settings that count from a server's, in whatever form they come."""

from __future__ import annotations

import re
from dataclasses import dataclass

from pgstatsim import _core
from pgstatsim.base.server_settings import LIBRARIES, MODULE, SETTING_OF_PARAMETER, is_of_the_module
from pgstatsim.errors import InputError
from pgstatsim.readers.host import setting_forms as forms
from pgstatsim.readers.host.monitoring import (
    loaded_libraries,
    monitoring_parameters,
    monitoring_warnings,
)
from pgstatsim.readers.host.yaml_settings import looks_like_yaml, yaml_settings
from pgstatsim.readers.text.file import Source, open_text

#: No setting of PostgreSQL's. A capture notes the extension's schema under this name.
SCHEMA_SETTING = "pgstatsim.extension_schema"
#: The end of a warning that holds only while the module is taken to be loaded.
LACKS_THE_MODULE = (
    f"does not load {MODULE}; the answer is for a server that does, unless you give preload off"
)

_MAX_FILE_BYTES = 4 << 20
_PARAMETERS = {
    **{setting: parameter for parameter, setting in SETTING_OF_PARAMETER.items()},
    "work_mem": "work_mem_kb",
    "server_version": "pg_version",
}
_KILOBYTES = {"B": 1 / 1024, "kB": 1, "MB": 1 << 10, "GB": 1 << 20, "TB": 1 << 30}
_KILOBYTES_OF_UNIT = {"bytes": _KILOBYTES["B"], "kB": 1, "MB": _KILOBYTES["MB"]}
_NAME = re.compile(r"[a-z_][a-z0-9_.$]*")
_SIZE = re.compile(r"(\d{1,18}(?:\.\d*)?)\s*([kMGT]?B|)")
_VERSION = re.compile(r"(9\.\d)|\d{1,18}(?!\d)")
_NOTABLE = re.compile(
    rf"{forms.WELL_KNOWN}(?<!listen_addresses)|fsync|synchronous_commit|full_page_writes|wal_level|"
    "max_wal_size|checkpoint_timeout|autovacuum|huge_pages|jit"
)
_TERRAFORM = re.compile(
    r'^[ \t]*(?:(?:resource|module|variable) "[\w" -]+|\w+ *=|parameter|database_flags) *[{[]',
    re.MULTILINE,
)


@dataclass(frozen=True)
class Settings:
    #: By the names of a scenario. Most other settings are not kept, since some hold passwords.
    parameters: dict[str, str]
    #: Those of the other instrumentation.
    monitoring: dict[str, str]
    warnings: tuple[str, ...]
    schema: str | None
    #: By PostgreSQL's names: those that a report of a benchmark should give.
    notable: dict[str, str]


def looks_like_settings(head: str) -> bool:
    tests = (forms.has_assignments, forms.has_list, looks_like_yaml, _TERRAFORM.search)
    return any(test(head) for test in tests) or any(forms.shown_settings(head))


def read_settings(source: Source) -> Settings:
    with open_text(source) as file:
        name, text = file.name, file.read(_MAX_FILE_BYTES)
    found = _find_settings(name, text)
    # As in PostgreSQL, the last one counts.
    last = {setting.lower(): (line, value) for line, setting, value in found}
    values = {setting: value for setting, (_, value) in last.items()}
    # A server shows a library's settings only once it has loaded it, and hides its lists from most
    # roles. Operators and clouds load libraries in ways of their own.
    is_conf = not (forms.has_list(text) or looks_like_yaml(text) or any(forms.shown_settings(text)))
    loaded = loaded_libraries(values, are_implied=not is_conf and LIBRARIES not in values)
    parameters: dict[str, str] = {}
    monitoring, warnings = monitoring_parameters(values, loaded), []
    for setting, (line, value) in last.items():
        is_monitoring = setting in SETTING_OF_PARAMETER.values() and not is_of_the_module(setting)
        if setting in _PARAMETERS and (value or not is_monitoring):
            try:
                checked = checked_value(_PARAMETERS[setting], value)
            except InputError as error:
                if not is_monitoring:
                    raise InputError.at(name, str(error), line=line) from None
                # Clouds and templates have formulas here, and the rest of the file is still good.
                problem = f"{setting} has no one plain value" if value == forms.UNCLEAR else error
                warnings.append(
                    f"{name}, line {line}: {problem}, so it is left out; give it as a flag"
                )
                continue
            (monitoring if is_monitoring else parameters)[_PARAMETERS[setting]] = checked
        elif setting.startswith("include"):
            warnings.append(f"{name} includes other files, which are not read; export pg_settings")
        elif setting == LIBRARIES and MODULE not in value:
            warnings.append(f"{name} {LACKS_THE_MODULE}")
    warnings += monitoring_warnings(name, values, loaded)
    if odd_lines := [line for line, setting, _ in found if _is_odd(setting.lower())]:
        others = f" and the other such lines ({len(odd_lines):,} in all)" if odd_lines[1:] else ""
        warnings.append(
            f"{name}, line {odd_lines[0]}: the name is not that of a setting, so its value is not "
            f"used; correct this line{others}"
        )
    _, schema = last.get(SCHEMA_SETTING, (0, None))
    notable = {one: value for one, (_, value) in last.items() if _NOTABLE.fullmatch(one)}
    return Settings(parameters, monitoring, tuple(dict.fromkeys(warnings)), schema, notable)


def _is_odd(setting: str) -> bool:
    if setting.startswith(f"{MODULE}."):
        return setting not in _PARAMETERS and setting != f"{MODULE}.save"
    return not _NAME.fullmatch(setting)


def _find_settings(name: str, text: str) -> list[forms.Setting]:
    if terraform := _TERRAFORM.search(text):
        raise InputError.at(
            name,
            f"this is Terraform, whose values may come from elsewhere; {forms.HOW_TO_EXPORT}",
            line=text.count("\n", 0, terraform.start()) + 1,
        )
    shown = list(forms.shown_settings(text))
    if forms.has_list(text):
        return sorted((*forms.listed_settings(name, text), *shown))
    if looks_like_yaml(text):
        if found := yaml_settings(name, text):
            return found
        raise InputError.at(
            name, f"the YAML holds no setting that pgstatsim uses; {forms.HOW_TO_EXPORT}"
        )
    found = shown or list(forms.assigned_settings(name, text))
    if not found and not forms.has_assignments(text):
        raise InputError.at(name, "it holds no setting; give postgresql.conf or pg_settings")
    return found


def checked_value(parameter: str, value: str) -> str:
    """A setting's value as its parameter takes it."""
    declared = _core.find_parameter(parameter)
    if declared.unit in _KILOBYTES_OF_UNIT and (size := _SIZE.fullmatch(value)):
        per_unit = _KILOBYTES[size[2]] / _KILOBYTES_OF_UNIT[declared.unit] if size[2] else 1
        value = str(round(float(size[1]) * per_unit))
    elif declared.kind == "words":
        value = "+".join(word.strip(' "') for word in value.split(","))
    elif parameter == "pg_stat_kcache_version" and re.fullmatch(r"\d{1,3}(\.\d{1,3}){1,2}", value):
        release = tuple(map(int, value.split(".")))
        older = [one for one in declared.choices if tuple(map(int, one.split("."))) <= release]
        value = (older or declared.choices[:1])[-1]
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
