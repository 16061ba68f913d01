"""Advice in words. The verdict, the first step and how sure it is come first."""

from __future__ import annotations

from pgstatsim.advice import harm_words, verdict, wording
from pgstatsim.advice.fields import AdviceFields, Remedy
from pgstatsim.display.document import Code, Document, Line, Section, Table
from pgstatsim.predicting.bill import bill_rows


def describe(advice: AdviceFields) -> Document:
    def paragraphs(*texts: str | None) -> Section:
        return list(filter(None, texts))

    step, sure = verdict.first_step(advice), verdict.how_sure(advice)
    bill = bill_rows(advice.prediction)
    commands = verdict.first_commands(advice)
    sections: list[Section] = [
        [
            *paragraphs(verdict.verdict(advice), step and f"First step: {step}"),
            *([Code(commands)] if commands else []),
            *paragraphs(sure and f"Confidence: {sure}"),
        ],
        paragraphs(*verdict.harm_sentences(advice), *verdict.evidence(advice)),
        [Table(bill)] if bill else [],
        *(
            _remedy(rank, remedy, advice.budget_pct)
            for rank, remedy in enumerate(advice.remedies, start=1)
        ),
        _fetch(advice),
        paragraphs(wording.state(advice), *wording.table_size(advice), wording.headroom(advice)),
        _families(advice),
        paragraphs(wording.what_was_read(advice)),
    ]
    return Document(sections, advice.warnings)


def _remedy(rank: int, remedy: Remedy, budget_pct: float | None) -> Section:
    check: Section = (
        [f"Check: {remedy.check}", Code([remedy.check_sql])] if remedy.check_sql else []
    )
    return [
        f"Remedy {rank}: {wording.action(remedy)}",
        *([Code(remedy.steps)] if remedy.steps else []),
        f"Effect: {harm_words.effect(remedy, budget_pct)}",
        f"Cost: {wording.cost(remedy)}",
        *check,
    ]


def _fetch(advice: AdviceFields) -> Section:
    if advice.fetch is None or not advice.remedies:
        return []
    return [f"To be surer: {advice.fetch.action}", Code(advice.fetch.commands)]


def _families(advice: AdviceFields) -> Section:
    if not advice.families:
        return []
    return [
        Table([wording.FAMILY_HEADING, *map(wording.family_row, advice.families)]),
        *(Line(f"{one.title}, such as: {one.example}") for one in advice.families if one.example),
    ]
