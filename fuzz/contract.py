"""What must hold for any bytes: a result that can be shown and used, or a refusal in one line."""

import json

from samples import SAMPLES

import pgstatsim
from pgstatsim import _core
from pgstatsim.predicting.run import from_core
from pgstatsim.readers.runs.sources import read_runs
from pgstatsim.scenarios.scenario import to_core

_MAX_MESSAGE_CHARS = 2000
_EXPORTS = ("csv", "aligned", "expanded", "json")
_PARAMETERS = {
    **dict.fromkeys(_EXPORTS, "workload"),
    "info": "info",
    "settings": "settings",
    "plan": "plan",
    "lscpu": "machine",
    "profile": "machine",
}


def check(target, data, folder, *, uses_result=True):
    """Return how many steps gave a result. Raise an exception if the contract is broken."""
    path = folder / ("input.toml" if target == "scenario" else "input")
    path.write_bytes(data)
    results = _holds(lambda: pgstatsim.read(path))
    return results + _holds(lambda: _use(target, path)) if uses_result else results


def _holds(step):
    try:
        result = step()
    except pgstatsim.InputError as error:
        message = str(error)
    else:
        json.dumps(result.to_dict(), allow_nan=False, ensure_ascii=False).encode()
        str(result).encode()
        return True
    assert message.encode()
    assert not {"\n", "\r"} & set(message), message
    assert len(message) <= _MAX_MESSAGE_CHARS, message[:_MAX_MESSAGE_CHARS]
    return False


def _use(target, path):
    if target == "scenario":
        # The core opens no file, so those that a damaged scenario names stay untouched.
        scenario = pgstatsim.Scenario.load(path).replace(model="analytic")
        return from_core(scenario, _core.predict(to_core(scenario), _core.Context()), [])
    if target in ("result", "sweep"):
        pgstatsim.load(path)
        return pgstatsim.read(path)
    if target not in _PARAMETERS:
        runs = read_runs(path)
        return pgstatsim.compare(runs, _other_side(target, path, runs))
    files = {_PARAMETERS[target]: path}
    if target == "info":
        files["workload"] = path.with_name("export")
        files["workload"].write_text(SAMPLES["csv"][0])
    if target == "plan":
        files |= {"auto_explain_log_min_duration": 0, "auto_explain_log_analyze": True}
    return pgstatsim.predict(model="analytic", **files)


def _other_side(target, path, runs):
    """By turns the same runs, which always match, and sound ones, which differ from them."""
    if path.stat().st_size % 2:
        return runs
    other = path.with_name("other")
    other.write_text(SAMPLES[target][0])
    return other
