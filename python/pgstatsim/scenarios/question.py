"""Lays flags or keywords over a scenario, and leaves its observed figures where they belong."""

from __future__ import annotations

from collections.abc import Mapping

from pgstatsim.scenarios.scenario import Scenario, ScenarioLike, as_scenario, by_name


def as_question(scenario: ScenarioLike, parameters: Mapping[str, object]) -> Scenario:
    """Where they replace what observed figures belong to, the anchor keeps that."""
    seen = as_scenario(scenario, {})
    asked = as_scenario(seen, parameters)
    changed = by_name(parameters.items())
    figures = [name for name in seen if name.startswith("observed_")]
    if not figures or any(name in changed for name in (*figures, "anchor")):
        return asked
    moved = {
        name: seen[name]
        for name in ("machine", "cores", "rate", *["max"] * ("observed_deallocs_per_s" in seen))
        if seen.get(name, None) not in (None, asked.get(name))
    }

    if not moved or any(asked.get(name) is None for name in moved):
        return asked
    return asked.replace(anchor={**moved, **seen.get("anchor", {})})


def has_load(scenario: Scenario) -> bool:
    """Whether it asks about a fixed load, and not about a server that works flat out."""
    return "rate" in scenario or "load_factor" in scenario or "rate" in scenario.get("anchor", ())
