"""A simulator and cost model of what PostgreSQL's statistics cost."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from pgstatsim._core import VERSION as _VERSION
from pgstatsim.errors import InputError, ServerError

if TYPE_CHECKING:
    from pgstatsim.advice.result import Advice
    from pgstatsim.advice.run import advise
    from pgstatsim.calibration.calibrate import calibrate
    from pgstatsim.calibration.result import Calibration
    from pgstatsim.capture_server import Capture, capture
    from pgstatsim.comparison.result import Comparison, Delta
    from pgstatsim.comparison.run import compare
    from pgstatsim.live.measure import measure
    from pgstatsim.live.result import Measurement
    from pgstatsim.machine_list import Machine, machines
    from pgstatsim.prediction import Prediction, predict
    from pgstatsim.reading import Reading, read
    from pgstatsim.scenario import Scenario
    from pgstatsim.sweeping.plot import plot_sweep
    from pgstatsim.sweeping.run import sweep
    from pgstatsim.validation.run import Validation, validate

# Each is imported at its first use, so that a command starts quickly.
_NAMES_BY_MODULE = {
    "advice.result": ("Advice",),
    "advice.run": ("advise",),
    "calibration.calibrate": ("calibrate",),
    "calibration.result": ("Calibration",),
    "capture_server": ("Capture", "capture"),
    "comparison.result": ("Comparison", "Delta"),
    "comparison.run": ("compare",),
    "live.measure": ("measure",),
    "live.result": ("Measurement",),
    "machine_list": ("Machine", "machines"),
    "prediction": ("Prediction", "predict"),
    "reading": ("Reading", "read"),
    "scenario": ("Scenario",),
    "sweeping.plot": ("plot_sweep",),
    "sweeping.run": ("sweep",),
    "validation.run": ("Validation", "validate"),
}

__version__ = _VERSION
__all__ = [
    "Advice",
    "Calibration",
    "Capture",
    "Comparison",
    "Delta",
    "InputError",
    "Machine",
    "Measurement",
    "Prediction",
    "Reading",
    "Scenario",
    "ServerError",
    "Validation",
    "advise",
    "calibrate",
    "capture",
    "compare",
    "machines",
    "measure",
    "plot_sweep",
    "predict",
    "read",
    "sweep",
    "validate",
]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(_import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
