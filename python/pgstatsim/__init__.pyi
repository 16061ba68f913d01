# The names that __init__.py imports at their first use, for type checkers and editors.

from pgstatsim.advice.result import Advice as Advice
from pgstatsim.advice.run import advise as advise
from pgstatsim.calibration.calibrate import calibrate as calibrate
from pgstatsim.calibration.result import Calibration as Calibration
from pgstatsim.capturing.result import Capture as Capture
from pgstatsim.capturing.run import capture as capture
from pgstatsim.catalogue.machine_list import Machine as Machine
from pgstatsim.catalogue.machine_list import machines as machines
from pgstatsim.comparison.result import Comparison as Comparison
from pgstatsim.comparison.run import compare as compare
from pgstatsim.errors import InputError as InputError
from pgstatsim.errors import ServerError as ServerError
from pgstatsim.fleets.result import Fleet as Fleet
from pgstatsim.fleets.run import fleet as fleet
from pgstatsim.inspecting.result import Reading as Reading
from pgstatsim.inspecting.run import read as read
from pgstatsim.inspecting.stored.load import load as load
from pgstatsim.measuring.result import Measurement as Measurement
from pgstatsim.measuring.run import measure as measure
from pgstatsim.predicting.result import Prediction as Prediction
from pgstatsim.predicting.run import predict as predict
from pgstatsim.scenarios.scenario import Scenario as Scenario
from pgstatsim.sweeping.plot import plot_sweep as plot_sweep
from pgstatsim.sweeping.run import sweep as sweep
from pgstatsim.timelines.result import Timeline as Timeline
from pgstatsim.timelines.run import timeline as timeline
from pgstatsim.validation.result import Validation as Validation
from pgstatsim.validation.run import validate as validate

__version__: str
