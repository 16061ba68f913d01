"""A simulator and cost model of what PostgreSQL's statistics cost.

Start with `predict`. The names in `__all__` are kept from release to release; the modules behind
them are not.
"""

from importlib import import_module as _import_module

from pgstatsim._core import VERSION as _VERSION
from pgstatsim.errors import InputError, ServerError

# Each is imported at its first use, so that a command starts quickly.
_NAMES_BY_MODULE = {
    "advice.result": ("Advice",),
    "advice.run": ("advise",),
    "calibration.calibrate": ("calibrate",),
    "calibration.result": ("Calibration",),
    "capturing.result": ("Capture",),
    "capturing.run": ("capture",),
    "comparison.result": ("Comparison",),
    "comparison.run": ("compare",),
    "fleets.result": ("Fleet",),
    "fleets.run": ("fleet",),
    "inspecting.result": ("Reading",),
    "inspecting.run": ("read",),
    "measuring.run": ("measure",),
    "measuring.result": ("Measurement",),
    "catalogue.machine_list": ("Machine", "machines"),
    "predicting.result": ("Prediction",),
    "predicting.run": ("predict",),
    "scenarios.scenario": ("Scenario",),
    "inspecting.stored.load": ("load",),
    "sweeping.plot": ("plot_sweep",),
    "sweeping.run": ("sweep",),
    "timelines.result": ("Timeline",),
    "timelines.run": ("timeline",),
    "validation.result": ("Validation",),
    "validation.run": ("validate",),
}

__version__ = _VERSION
__all__ = [
    "Advice",
    "Calibration",
    "Capture",
    "Comparison",
    "Fleet",
    "InputError",
    "Machine",
    "Measurement",
    "Prediction",
    "Reading",
    "Scenario",
    "ServerError",
    "Timeline",
    "Validation",
    "advise",
    "calibrate",
    "capture",
    "compare",
    "fleet",
    "load",
    "machines",
    "measure",
    "plot_sweep",
    "predict",
    "read",
    "sweep",
    "timeline",
    "validate",
]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> object:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(_import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
