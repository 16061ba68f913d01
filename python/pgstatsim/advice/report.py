"""Advice as one HTML page."""

from __future__ import annotations

import base64
import io
from pathlib import Path

import jinja2
from matplotlib.figure import Figure

from pgstatsim import _core
from pgstatsim.advice import charts, harm_words, verdict, wording
from pgstatsim.advice.fields import AdviceFields


def render(advice: AdviceFields) -> str:
    template: jinja2.Template = jinja2.Template(
        Path(__file__).with_name("report.html").read_text(encoding="utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return template.render(
        advice=advice,
        wording=wording,
        verdict=verdict,
        harm_words=harm_words,
        version=_core.VERSION,
        table_sizes=wording.does_max_matter(advice)
        and _as_address(charts.draw_table_sizes(advice)),
        core_counts=_as_address(charts.draw_core_counts(advice)),
    )


def _as_address(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(picture.getvalue()).decode()}"
