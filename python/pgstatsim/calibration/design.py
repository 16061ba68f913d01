"""The real runs of a calibration. Each makes a few costs stand out."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

from pgstatsim.live.installation import Installation
from pgstatsim.live.measurable import MOST_CLIENTS
from pgstatsim.measuring.losses import LossTrial
from pgstatsim.scenarios.scenario import Scenario

Settings: TypeAlias = Mapping[str, object]

_FEWEST_TRIALS = 3
_LEAST_SECONDS_OF_A_TRIAL = 12


def design_trials(
    cores: int, seconds: float, installation: Installation, machine: str
) -> list[LossTrial]:
    """As many as fit into `seconds`; the most telling come first."""
    planning = [{"track_planning": True}] if installation.version >= (13,) else []
    hooks: list[Settings] = [{"track": "none"}, {}, *planning]
    small: list[Settings] = [{"max": 1000}]
    sizes: list[Settings] = [{"max": 1000}, {"max": 10_000}]
    few = {"shapes": 100}
    pipelined = {
        **few,
        "protocol": "prepared",
        "pipeline": 10 if installation.version >= (14,) else 1,
    }
    # Cores, clients for each, the workload, and the module's settings.
    table: list[tuple[int, float, Settings, list[Settings]]] = [
        (1, 1, few, hooks[:2]),
        (1, 2, {"distinct_ratio": 1}, small),
        (cores, 2, {"distinct_ratio": 0.5}, sizes),
        (1, 1, {**few, "protocol": "prepared"}, hooks[1:]),
        (1, 1, {**few, "columns": 100}, [{}]),
        (1, 1, pipelined, [{}]),
        (cores, 4, {"shapes": 3000}, [{}]),
        (1, 4, {"distinct_ratio": 0.1}, sizes),
        (cores, 2, {"distinct_ratio": 0.7, "text_bytes": 2000}, small),
        (1, 1, {"distinct_ratio": 0.5, "text_bytes": 2000}, small),
        (1, 1, {**few, "joins": 5}, [{}]),
        (1, 1, {"distinct_ratio": 0.5, "list_length": 200}, small),
        (1, 1, {**few, "protocol": "prepared", "nested_statements": 30}, [{"track": "all"}]),
        (1, 1, {**few, "protocol": "prepared", "columns": 100}, [{}]),
        (cores, 1, {"distinct_ratio": 0.15}, [{}]),
        (cores, 4, {"distinct_ratio": 1}, [{}]),
        (1, 8, {"distinct_ratio": 0.4, "protocol": "extended"}, small),
        (cores, 2, {**few, "protocol": "prepared"}, [{}]),
        (cores, 8, {"distinct_ratio": 0.2, "text_bytes": 400}, small),
        (cores, 0.5, {"distinct_ratio": 0.8}, small),
    ]
    count = max(int(seconds / _LEAST_SECONDS_OF_A_TRIAL), _FEWEST_TRIALS)
    return [
        LossTrial(
            Scenario(
                machine=machine,
                cores=used,
                clients=min(max(round(used * clients_per_core), 1), MOST_CLIENTS),
                **workload,
            ),
            variants,
            installation,
        )
        for used, clients_per_core, workload, variants in table[:count]
    ]
