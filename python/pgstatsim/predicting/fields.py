"""The fields of the answer of `predict`, which its text and plots are made from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgstatsim.scenarios.scenario import Scenario

if TYPE_CHECKING:
    from pgstatsim.predicting.figure_types import Figures
else:
    from pgstatsim.predicting.figures import Figures


@dataclass(frozen=True, kw_only=True)
class Wait:
    """The part of one cause's time that is spent waiting for one resource."""

    resource: str
    cause: str
    time_us: float
    loss_points: float


@dataclass(frozen=True, kw_only=True)
class BillLine:
    """What one feature costs. The points of all lines add up to the loss of capacity."""

    feature: str
    loss_points: float
    time_us: float
    longest_pause_ms: float
    #: It is None if the feature causes no pause.
    longest_pause_every_s: float | None
    written_bytes_per_day: float


@dataclass(frozen=True, kw_only=True)
class _Leading:
    """A base of its own, so that these come before the figures in the JSON."""

    scenario: Scenario
    machine: str
    evidence: str
    bottleneck: str


@dataclass(frozen=True, kw_only=True)
class PredictionFields(Figures, _Leading):
    time_us: Mapping[str, float]
    loss_points: Mapping[str, float]
    #: A result that version 0.1 stored has none.
    waits: tuple[Wait, ...] = ()
    #: The costliest feature comes first. A result that version 0.1 stored has none.
    bill: tuple[BillLine, ...] = ()
    #: If the input leaves the loss open, this says why. Otherwise it is None.
    unknown: str | None = None
    warnings: tuple[str, ...]
