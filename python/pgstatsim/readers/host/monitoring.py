"""What a server's settings say of its monitoring, where that is no one setting's value."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from pgstatsim.base.parameter_ranges import nearest_allowed
from pgstatsim.base.server_settings import (
    LIBRARY_LISTS,
    LINE_PREFIX,
    MODELLED_LIBRARIES,
    MODULE,
    TRACK_FUNCTIONS,
    libraries_in,
)

# What each escape of log_line_prefix usually becomes. A name or a small number has about eight.
_LETTERS_BY_BYTES = {
    27: "m",
    23: "ts",
    19: "Q",
    18: "r",
    14: "ncb",
    11: "h",
    5: "ple",
    1: "x%",
    0: "Pq",
}
_ESCAPE_BYTES = {letter: size for size, letters in _LETTERS_BY_BYTES.items() for letter in letters}
_OTHER_ESCAPE_BYTES = 8
_ESCAPE = re.compile(r"%-?(\d{0,4})(.)")
_MOST_NAMED = 12
_LONGEST_NAME = 63


def loaded_libraries(settings: Mapping[str, str], *, are_implied: bool = False) -> list[str]:
    """With `are_implied`, a library counts as loaded if one of its settings is there."""
    names = [name for one in LIBRARY_LISTS for name in libraries_in(settings.get(one, ""))]
    return list(dict.fromkeys([*names, *(_configured(settings) if are_implied else ())]))


def monitoring_parameters(settings: Mapping[str, str], loaded: list[str]) -> dict[str, str]:
    parameters = {library: "on" for library in MODELLED_LIBRARIES if library in loaded}
    if LINE_PREFIX in settings:
        prefix_bytes = _prefix_bytes(settings[LINE_PREFIX])
        name = "log_line_prefix_bytes"
        parameters[name] = str(nearest_allowed(name, prefix_bytes))
    return parameters


def monitoring_warnings(name: str, settings: Mapping[str, str], loaded: list[str]) -> Iterator[str]:
    if others := [one for one in loaded if one not in (MODULE, *MODELLED_LIBRARIES)]:
        shown = [ascii(one[:_LONGEST_NAME])[1:-1] for one in others[:_MOST_NAMED]]
        listed = ", ".join(shown) + " and more" * (len(others) > _MOST_NAMED)
        yield (
            f"{name} loads {listed}, which pgstatsim does not model, so that cost is left out; "
            "pgstatsim measure can show it"
        )
    for library in _configured(settings):
        if library not in loaded:
            yield (
                f"{name} has settings of {library} and does not load it, so it is left out; if a "
                f"role or another file loads it, give {library} on"
            )
    if settings.get(TRACK_FUNCTIONS, "").lower() in ("pl", "all"):
        yield (
            f"{name} sets {TRACK_FUNCTIONS}, whose cost is left out; to see it, run predict with "
            f"{TRACK_FUNCTIONS} and function_calls"
        )


def _configured(settings: Mapping[str, str]) -> list[str]:
    prefixes = {setting.partition(".")[0] for setting in settings if "." in setting}
    return [library for library in MODELLED_LIBRARIES if library in prefixes]


def _prefix_bytes(prefix: str) -> int:
    escapes = _ESCAPE.findall(prefix)
    return len(_ESCAPE.sub("", prefix).encode()) + sum(
        max(int(width or 0), _ESCAPE_BYTES.get(letter, _OTHER_ESCAPE_BYTES))
        for width, letter in escapes
    )
