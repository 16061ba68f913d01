"""The flags of a scenario, made from the core's declaration of its parameters."""

from __future__ import annotations

import argparse
from collections.abc import Container, Iterable

from pgstatsim import _core
from pgstatsim.scenarios.question import as_question
from pgstatsim.scenarios.scenario import Scenario, named_things

_PLACEHOLDERS = {
    "integer": "N",
    "number": "X",
    "switch": "on|off",
    "name": "NAME|FILE",
    "words": "NAME+NAME",
    "overrides": "KEY=VALUE",
}


def flag_of(parameter: _core.Parameter) -> str:
    return "--" + parameter.name.replace("_", "-")


def placeholder_of(parameter: _core.Parameter) -> str:
    if parameter.kind == "name" and parameter.name not in ("machine", "workload"):
        return "FILE"
    if parameter.name == "pg_version":
        return "V"
    return _PLACEHOLDERS.get(parameter.kind, "|".join(parameter.choices))


def add_scenario_flags(parser: argparse.ArgumentParser, only: Container[str] | None = None) -> None:
    group = parser.add_argument_group("scenario")
    for parameter in _core.all_parameters():
        if only is not None and parameter.name not in only:
            continue
        default = parameter.default_value or parameter.default_rule
        help_text = parameter.help.replace("%", "%%")
        if parameter.kind == "flag":
            group.add_argument(flag_of(parameter), action="store_const", const=True, help=help_text)
            continue
        group.add_argument(
            flag_of(parameter),
            action="append" if parameter.kind == "overrides" else "store",
            metavar=placeholder_of(parameter),
            help=f"{help_text} Default: {default}." if default else help_text,
        )


def given_flags(options: argparse.Namespace) -> dict[str, object]:
    flags = {
        parameter.name: getattr(options, parameter.name, None)
        for parameter in _core.all_parameters()
    }
    return {name: value for name, value in flags.items() if value is not None}


def read_scenario(options: argparse.Namespace, path: str | None) -> Scenario:
    """Return the scenario of the file at `path`, if any, with the flags laid over it."""
    return as_question(path, given_flags(options))


def input_files(options: argparse.Namespace, scenarios: Iterable[Scenario]) -> list[object]:
    named = (name for scenario in scenarios for _, name in named_things(scenario))
    return [options.scenario, *named]
