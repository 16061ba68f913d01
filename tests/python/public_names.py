"""Finds today's public names. Run this file to add the new ones to public_names.txt."""

import dataclasses
import inspect
import json
import textwrap
import typing
from collections import defaultdict
from itertools import chain
from pathlib import Path

import pgstatsim
from pgstatsim import _core
from pgstatsim.cli.commands import COMMANDS, parser_of
from pgstatsim.cli.scenario_flags import flag_of
from pgstatsim.measuring.written_scripts import WrittenScripts
from pgstatsim.predicting.result import column_of
from pgstatsim.readers.exports.info import Info
from pgstatsim.readers.host.lscpu import Lscpu
from pgstatsim.readers.runs.run import Run
from pgstatsim.sweeping.rows import FIGURE_COLUMNS, TEXT_COLUMNS

LIST = Path(__file__).with_name("public_names.txt")

_HEADING = """\
# Every name here is a promise, so nothing may be changed or removed. An argument that can be given
# by position has that after an @. The fields of results are also the keys of their JSON.
"""
_STORED = Path(__file__).parents[1] / "stored" / "0.1"


def promised(path=LIST):
    entries = path.read_text().removeprefix(_HEADING).replace("\n    ", " ").splitlines()
    pairs = (entry.split(": ", 1) for entry in entries)
    return {(owner, name) for owner, names in pairs for name in names.split()}


def todays():
    return {(owner, name) for owner, names in chain(_python(), _flags(), _data()) for name in names}


def _python():
    yield "pgstatsim", dir(pgstatsim)
    for name in pgstatsim.__all__:
        thing = getattr(pgstatsim, name)
        if inspect.isfunction(thing):
            yield f"{name}()", _arguments(thing)
        elif issubclass(thing, Exception):
            yield f"{name} is", [thing.__base__.__name__]
        else:
            methods = [m for m in dir(thing) if m[0] != "_" and callable(getattr(thing, m))]
            yield f"{name} methods", methods
            for method in methods:
                if getattr(thing, method).__module__.startswith("pgstatsim"):
                    yield f"{name}.{method}()", _arguments(getattr(thing, method))
            yield from _fields(name, thing)


def _arguments(function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for at, one in enumerate(parameters):
        stars = {one.VAR_POSITIONAL: "*", one.VAR_KEYWORD: "**"}.get(one.kind, "")
        name = "" if stars or one.kind == one.POSITIONAL_ONLY else one.name
        position = f"@{at}" if one.kind <= one.POSITIONAL_OR_KEYWORD else ""
        default = "" if one.default is one.empty else f"={one.default!r}"
        yield f"{stars}{name}{position}{default}"


def _fields(owner, kind):
    for inner in typing.get_args(kind):
        yield from _fields(owner, inner)
    is_listed_apart = "." in owner and getattr(kind, "__name__", "") in pgstatsim.__all__
    if dataclasses.is_dataclass(kind) and not is_listed_apart:
        names = [field.name for field in dataclasses.fields(kind)]
        yield f"{owner} fields", names
        for name in names:
            yield from _fields(f"{owner}.{name}", typing.get_type_hints(kind)[name])


def _flags():
    yield "commands", COMMANDS
    parameters = _core.all_parameters()
    of_scenarios = set(map(flag_of, parameters))
    for command in COMMANDS:
        flags = set(parser_of(command).flags())
        takes_all = of_scenarios <= flags
        yield f"{command} flags", {"PARAMETERS", *(flags - of_scenarios)} if takes_all else flags
    yield "parameters", [one.name for one in parameters]
    yield "defaults", [f"{one.name}={one.default_value}" for one in parameters if one.default_value]
    yield from ((f"choices of {one.name}", one.choices) for one in parameters)


def _data():
    yield "workloads", _core.built_in_workloads()
    yield "machines", _core.shipped_machine_names()
    yield "costs", [cost.name for cost in _core.all_costs()]
    yield "costs", _costs_that_still_open(_STORED / "machine.json")
    yield (
        "given columns",
        (column_of(one.name) for one in _core.all_parameters() if column_of(one.name) != one.name),
    )
    yield "causes", [cause.name for cause in _core.all_causes()]
    yield "resources", [resource.name for resource in _core.all_resources()]
    yield "sweep columns", (*FIGURE_COLUMNS, *TEXT_COLUMNS)
    yield from _fields("write-scripts", WrittenScripts)
    for kind, fields in (("runs", Run), ("lscpu", Lscpu), ("info", Info)):
        yield from _fields(f"inspect {kind}", fields)
    for name in ("capture/workload.csv", "capture/info.csv", "machine.json", "sweep.csv"):
        reading = pgstatsim.read(_STORED / name)
        yield f"inspect {reading.kind}", reading.contents


def _costs_that_still_open(profile):
    """A cost's name is public as a key of a profile, where an old one is converted."""
    pgstatsim.predict(machine=profile, model="analytic")
    return json.loads(profile.read_text())["costs"]


if __name__ == "__main__":
    by_owner = defaultdict(list)
    for owner, name in sorted(todays() | promised()):
        by_owner[owner].append(name)
    layout = {"subsequent_indent": "    ", "break_on_hyphens": False, "break_long_words": False}
    lines = (f"{owner}: {' '.join(names)}" for owner, names in by_owner.items())
    LIST.write_text(_HEADING + "".join(f"{textwrap.fill(one, 100, **layout)}\n" for one in lines))
