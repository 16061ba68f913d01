"""What the runs and the scenario tell of how a benchmark was made."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pgstatsim import _core
from pgstatsim.base.server_settings import SETTING_OF_PARAMETER
from pgstatsim.comparison.fields import Setup
from pgstatsim.errors import InputError
from pgstatsim.inputs.context import read_files
from pgstatsim.readers.runs.run import Run, Runs
from pgstatsim.scenarios.scenario import Scenario, as_words

_MOST_VALUES = 12
_MAX_FILE_BYTES = 4 << 20


def setup_of(sides: Sequence[Runs], scenario: Scenario, paths: Sequence[str]) -> Setup:
    """`paths` name lscpu's output and a server's settings, as the scenario may do too."""
    hardware = _machine_in_words(scenario) if "machine" in scenario else None
    settings: dict[str, str] = {}
    for path in (*([scenario["settings"]] if "settings" in scenario else ()), *paths):
        described, found = _read(path)
        hardware, settings = described or hardware, settings | found
    settings |= {
        setting: as_words(scenario[name])
        for name, setting in SETTING_OF_PARAMETER.items()
        if name in scenario
    }
    versions = _by_side(sides, _versions)
    version = settings.pop("server_version", scenario.get("pg_version"))
    if version and "PostgreSQL" not in (versions or ""):
        versions = ", ".join(filter(None, (f"PostgreSQL {version}", versions)))
    return Setup(
        versions=versions,
        hardware=hardware,
        settings=", ".join(f"{name} = '{value}'" for name, value in settings.items()) or None,
        workload=_by_side(sides, _workload),
    )


def _machine_in_words(scenario: Scenario) -> str:
    name = str(scenario["machine"])
    files = read_files([Scenario(machine=name)])
    machine = _core.find_machine(files.to_core(), name)
    words = files.hardware.get(name) or f"{machine.name} ({machine.description})"
    return f"{words}; {scenario.get('cores', machine.vcpus)} vCPUs were used"


def _read(path: str) -> tuple[str | None, dict[str, str]]:
    from pgstatsim.readers.host.lscpu import looks_like_lscpu, parse_lscpu
    from pgstatsim.readers.host.settings import looks_like_settings, read_settings
    from pgstatsim.readers.text.file import open_text

    with open_text(path) as text:
        if looks_like_lscpu(text.head):
            return parse_lscpu(text.read(_MAX_FILE_BYTES), path).in_words(), {}
        if looks_like_settings(text.head):
            return None, read_settings(text).notable
    raise InputError.at(path, "it is neither lscpu's output nor a server's settings")


def _by_side(sides: Sequence[Runs], describe: Callable[[Sequence[Run]], str]) -> str | None:
    words = {side.name: describe([run for run in side.runs if run.usable]) for side in sides}
    if len(set(words.values())) == 1:
        return words[sides[0].name] or None
    return "; ".join(f"for {name}, {text}" for name, text in words.items() if text)


def _versions(runs: Sequence[Run]) -> str:
    words = _phrases(runs, {"server_version": "PostgreSQL {}", "tool": "{}"})
    return words if any(map(str.isdigit, words)) else ""


def _workload(runs: Sequence[Run]) -> str:
    phrases = {
        "script": "{}",
        "scale": "scale {}",
        "protocol": "{} protocol",
        "clients": "clients: {}",
        "threads": "threads: {}",
        "duration_s": "{} s a run",
    }
    remarks = [
        "rate-limited" * any(run.is_rate_limited for run in runs),
        "a new connection for each transaction" * any(run.reconnects for run in runs),
    ]
    return ", ".join(filter(None, (_phrases(runs, phrases), *remarks)))


def _phrases(runs: Sequence[Run], phrase_of_field: dict[str, str]) -> str:
    phrases = []
    for field, phrase in phrase_of_field.items():
        found = filter(None, (getattr(run, field) for run in runs))
        values = list(
            dict.fromkeys(f"{one:.0f}" if isinstance(one, float) else str(one) for one in found)
        )
        if values:
            phrases.append(
                phrase.format(
                    "/".join(values[:_MOST_VALUES]) + "/..." * bool(values[_MOST_VALUES:])
                )
            )
    return ", ".join(phrases)
