"""The flags of a scenario, made from the core's declaration of its parameters."""

from __future__ import annotations

import argparse
from collections.abc import Container, Iterable, Mapping

from pgstatsim import _core
from pgstatsim.cli.parser import Parser
from pgstatsim.cli.topics import parameters_by_topic
from pgstatsim.scenarios.question import as_question
from pgstatsim.scenarios.scenario import Scenario, named_things

SCENARIO_HELP = "A scenario file, such as capture writes. A flag replaces what the file says."
_PLACEHOLDERS = {
    "integer": "N",
    "number": "X",
    "switch": "on|off",
    "name": "NAME|FILE",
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


def add_scenario_flags(
    parser: Parser,
    *,
    only: Container[str] | None = None,
    hidden: Container[str] = (),
    reworded: Mapping[str, Mapping[str, str]] | None = None,
) -> None:
    """The `hidden` ones are taken only so that the command can say why it refuses them.

    `reworded` has the help and the metavar of those that mean something else in this command.
    """
    for topic, parameters in parameters_by_topic().items():
        for parameter in parameters:
            if only is not None and parameter.name not in only:
                continue
            words = argparse.SUPPRESS if parameter.name in hidden else _help_of(parameter)
            form = {
                "help": words,
                **_form_of(parameter),
                **(reworded or {}).get(parameter.name, {}),
            }
            parser.topic(topic)(flag_of(parameter), **form)


def _help_of(parameter: _core.Parameter) -> str:
    default = parameter.kind != "flag" and (parameter.default_value or parameter.default_rule)
    words = f"{parameter.help} Default: {default}." if default else parameter.help
    return words.replace("%", "%%")


def _form_of(parameter: _core.Parameter) -> dict[str, object]:
    if parameter.kind == "flag":
        return {"action": "store_const", "const": True}
    action = "append" if parameter.kind == "overrides" else "store"
    return {"action": action, "metavar": placeholder_of(parameter)}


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
