"""PostgreSQL's names for what a scenario has as parameters."""

from collections.abc import Mapping

from pgstatsim import _core

MODULE = "pg_stat_statements"
LIBRARIES = "shared_preload_libraries"
LIBRARY_LISTS = (LIBRARIES, "session_preload_libraries", "local_preload_libraries")
#: The parameters of `predict` that are settings of a server, with the same values.
SETTING_OF_PARAMETER = {one.name: one.setting for one in _core.all_parameters() if one.setting}
#: Besides the module. Each has a switch of the same name.
MODELLED_LIBRARIES = tuple(one.name for one in _core.all_parameters() if one.is_library)
#: These are no parameters, and tell something all the same.
LINE_PREFIX = "log_line_prefix"
TRACK_FUNCTIONS = "track_functions"


def libraries_in(listed: str) -> list[str]:
    """The names in a preload list, without their folders."""
    paths = (path.strip(" \t'\"") for path in listed.split(","))
    names = (path.rpartition("/")[2].removesuffix(".so").removesuffix(".dll") for path in paths)
    return [name for name in names if name]


def is_of_the_module(setting: str) -> bool:
    return setting.startswith(f"{MODULE}.") or setting == "compute_query_id"


def without_secrets(settings: Mapping[str, str]) -> dict[str, str]:
    """A connection string or a command may hold a password."""
    return {name: shown_setting(name, value) for name, value in settings.items()}


def shown_setting(name: str, value: str) -> str:
    return "(not shown)" if name.endswith(("conninfo", "_command")) else value
