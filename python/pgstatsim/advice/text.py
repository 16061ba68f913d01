"""Advice for the terminal, with the diagnosis first."""

from __future__ import annotations

import textwrap

from pgstatsim.advice import wording
from pgstatsim.advice.result import Advice
from pgstatsim.text_layout import WIDTH, join_sections, number, paragraph, table, warning_lines


def describe(advice: Advice) -> str:
    def paragraphs(*texts: str | None) -> list[str]:
        return [paragraph(text) for text in texts if text]

    return join_sections(
        paragraphs(wording.verdict(advice), *wording.other_findings(advice), wording.state(advice)),
        _remedies(advice) or paragraphs(wording.no_remedy(advice)),
        paragraphs(*wording.table_size(advice), wording.headroom(advice)),
        _families(advice),
        paragraphs(wording.what_was_read(advice)),
        warning_lines(advice.warnings),
    )


def _remedies(advice: Advice) -> list[str]:
    if not advice.remedies:
        return []
    now = ("now", "", number(advice.now.deallocs_per_s, 2), number(advice.now.longest_pause_ms, 2))
    heading = ("takes", "capacity", "deallocs/s", "worst pause ms")
    figures = table([heading, now, *wording.remedy_rows(advice)])
    width = WIDTH - len(figures[0]) - 2
    lines = [f"{'Remedies, the best first':<{width}}  {figures[0]}", f"{'':<{width}}  {figures[1]}"]
    for rank, (sentence, row) in enumerate(
        zip(wording.remedy_sentences(advice), figures[2:], strict=True), start=1
    ):
        first, *rest = textwrap.wrap(f"{rank}. {sentence}", width, subsequent_indent="   ")
        lines += [f"{first:<{width}}  {row}", *rest]
    return lines


def _families(advice: Advice) -> list[str]:
    if not advice.families:
        return []
    lines = table([wording.FAMILY_HEADING, *map(wording.family_row, advice.families)])
    examples = [f"{one.title}, such as: {one.example}" for one in advice.families if one.example]
    return [*lines, *examples]
