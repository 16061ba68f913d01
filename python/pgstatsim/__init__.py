"""A simulator and cost model of what PostgreSQL's statistics cost."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from pgstatsim._core import VERSION as _VERSION
from pgstatsim.comparison.result import Comparison, Delta
from pgstatsim.comparison.run import compare
from pgstatsim.errors import InputError, ServerError
from pgstatsim.machine_list import Machine, machines
from pgstatsim.prediction import Prediction, predict
from pgstatsim.reading import Reading, read
from pgstatsim.scenario import Scenario
from pgstatsim.validation.run import Validation, validate

if TYPE_CHECKING:
    from pgstatsim.advice.result import Advice
    from pgstatsim.advice.run import advise
    from pgstatsim.calibration.calibrate import calibrate
    from pgstatsim.calibration.result import Calibration
    from pgstatsim.capture_server import Capture, capture
    from pgstatsim.live.measure import measure
    from pgstatsim.live.result import Measurement
    from pgstatsim.sweeping.plot import plot_sweep
    from pgstatsim.sweeping.run import sweep

# These take long to import, and most programs do without them.
_LATE_MODULES = {
    "Advice": "advice.result",
    "Capture": "capture_server",
    "advise": "advice.run",
    "capture": "capture_server",
    "plot_sweep": "sweeping.plot",
    "sweep": "sweeping.run",
    "Calibration": "calibration.result",
    "Measurement": "live.result",
    "calibrate": "calibration.calibrate",
    "measure": "live.measure",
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
        if name not in _LATE_MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_import_module(f"{__name__}.{_LATE_MODULES[name]}"), name)
