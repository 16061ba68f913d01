"""Advice in words, with the diagnosis first."""

from __future__ import annotations

from pgstatsim.advice import wording
from pgstatsim.advice.fields import AdviceFields
from pgstatsim.display.document import Document, Line, Section, Table
from pgstatsim.display.numbers import number


def describe(advice: AdviceFields) -> Document:
    def paragraphs(*texts: str | None) -> Section:
        return list(filter(None, texts))

    sections = [
        paragraphs(wording.verdict(advice), *wording.other_findings(advice), wording.state(advice)),
        _remedies(advice) or paragraphs(wording.no_remedy(advice)),
        paragraphs(*wording.table_size(advice), wording.headroom(advice)),
        _families(advice),
        paragraphs(wording.what_was_read(advice)),
    ]
    return Document(sections, advice.warnings)


def _remedies(advice: AdviceFields) -> Section:
    if not advice.remedies:
        return []
    heading = ("Remedies, the best first", "takes", "capacity", "deallocs/s", "worst pause ms")
    now = (number(advice.now.deallocs_per_s, 2), number(advice.now.longest_pause_ms, 2))
    remedies = zip(wording.remedy_sentences(advice), wording.remedy_rows(advice), strict=True)
    rows = [(f"{rank}. {sentence}", *row) for rank, (sentence, row) in enumerate(remedies, start=1)]
    return [Table([heading, ("", "now", "", *now), *rows], text_columns=2, wraps=True)]


def _families(advice: AdviceFields) -> Section:
    if not advice.families:
        return []
    return [
        Table([wording.FAMILY_HEADING, *map(wording.family_row, advice.families)]),
        *(Line(f"{one.title}, such as: {one.example}") for one in advice.families if one.example),
    ]
