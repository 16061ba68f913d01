"""Remarks on a run that several readers make."""

from __future__ import annotations


def failure_note(failed: int, succeeded: int | None) -> str:
    share = "" if succeeded is None else f" ({100 * failed / (failed + succeeded):.3g}%)"
    return (
        f"{failed:,} of its transactions{share} failed, and TPS counts only the others; "
        "check that both sides fail alike"
    )
