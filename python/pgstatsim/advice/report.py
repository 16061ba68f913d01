"""Advice as one HTML page."""

from __future__ import annotations

from pgstatsim.advice import charts, harm_words, verdict, wording
from pgstatsim.advice.fields import AdviceFields
from pgstatsim.display.page import as_address, render_page
from pgstatsim.predicting.bill import bill_rows


def render(advice: AdviceFields) -> str:
    return render_page(
        "advice/report.html",
        advice=advice,
        wording=wording,
        verdict=verdict,
        harm_words=harm_words,
        bill=bill_rows(advice.prediction),
        table_sizes=wording.does_max_matter(advice) and as_address(charts.draw_table_sizes(advice)),
        core_counts=as_address(charts.draw_core_counts(advice)),
    )
