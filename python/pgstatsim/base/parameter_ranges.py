"""Fits a figure that was read or worked out into the range that its parameter declares."""

from pgstatsim import _core


def nearest_allowed(parameter: str, value: float) -> float:
    declared = _core.find_parameter(parameter)
    value = min(max(value, declared.min), declared.max)
    return round(value) if declared.kind == "integer" else value
