"""The fields of the answer of `validate`, which its text and plots are made from."""

from __future__ import annotations

from dataclasses import dataclass

from pgstatsim.validation.cases import Case
from pgstatsim.validation.scores import Score
from pgstatsim.validation.verdicts import Verdict


@dataclass(frozen=True, kw_only=True)
class ValidationFields:
    cases: tuple[Case, ...]
    scores: tuple[Score, ...]
    #: What `compare` says of published differences.
    verdicts: tuple[Verdict, ...]
    #: Who measured each source.
    credits: dict[str, str]
    warnings: tuple[str, ...] = ()
