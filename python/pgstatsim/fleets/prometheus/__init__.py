"""Prometheus as the source of a fleet's history, and as the target of its alerts."""
