"""Measured losses as rows for fitting and validation."""

from __future__ import annotations

from dataclasses import replace

from pgstatsim.base.server_settings import MODELLED_LIBRARIES, SETTING_OF_PARAMETER
from pgstatsim.measuring.losses import MeasuredLoss
from pgstatsim.scenarios.scenario import Scenario, as_words
from pgstatsim.validation.measurements import OWN_WORK_QUANTITY, MeasuredRow

_UNSAID = ("machine", "pg_version", "preload", "model", "pg_stat_kcache_version")
_BASELINE_NOISE = 0.08


def label_of(scenario: Scenario) -> str:
    """A library's settings say that it is loaded."""
    settings = [
        name for name in scenario if name.startswith(MODELLED_LIBRARIES) and name not in _UNSAID
    ]
    return " ".join(
        f"{name}={as_words(value)}"
        for name, value in scenario.items()
        if name not in _UNSAID and not any(other.startswith(f"{name}_") for other in settings)
    )


def loss_row(scenario: Scenario, loss: MeasuredLoss, fold: str | None) -> MeasuredRow:
    """A row with a fold goes into a fit."""
    return MeasuredRow(
        source="live",
        quantity="loss_pct",
        label=label_of(scenario),
        scenarios=(scenario,),
        figure="loss_pct",
        per="",
        factor=1,
        measured=loss.loss_pct,
        noise=loss.noise_points,
        is_relative=False,
        profile=None,
        fold=fold,
        is_fitted=fold is not None,
        use="scored",
        variant="",
    )


def baseline_row(scenario: Scenario, loss: MeasuredLoss) -> MeasuredRow:
    settings = dict.fromkeys((*SETTING_OF_PARAMETER, *MODELLED_LIBRARIES))
    bare = scenario.replace(**settings, preload=False, model="analytic")
    return replace(
        loss_row(bare, loss, None),
        quantity=OWN_WORK_QUANTITY,
        figure="baseline_tps",
        measured=loss.baseline_tps,
        noise=_BASELINE_NOISE,
        is_relative=True,
        is_fitted=True,
    )
