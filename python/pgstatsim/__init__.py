"""A simulator and cost model of what PostgreSQL's statistics cost."""

from pgstatsim._core import VERSION as _VERSION
from pgstatsim.comparison.result import Comparison, Delta
from pgstatsim.comparison.run import compare
from pgstatsim.errors import InputError
from pgstatsim.machine_list import Machine, machines
from pgstatsim.prediction import Prediction, predict
from pgstatsim.reading import Reading, read
from pgstatsim.scenario import Scenario
from pgstatsim.validation.run import Validation, validate

__version__ = _VERSION
__all__ = [
    "Comparison",
    "Delta",
    "InputError",
    "Machine",
    "Prediction",
    "Reading",
    "Scenario",
    "Validation",
    "compare",
    "machines",
    "predict",
    "read",
    "validate",
]
