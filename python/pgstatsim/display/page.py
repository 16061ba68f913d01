"""HTML pages that need no other file."""

from __future__ import annotations

import base64
import io

import jinja2
from matplotlib.figure import Figure

from pgstatsim import _core


def render_page(template: str, **names: object) -> str:
    """`template` leads from the package's folder, and extends display/page.html."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("pgstatsim", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template(template).render(version=_core.VERSION, **names)


def as_address(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(picture.getvalue()).decode()}"
