"""Tells a sweep's CSV from other files. It imports little, so that `inspect` starts quickly."""

from __future__ import annotations

import re

from pgstatsim.storage.formats import VERSION_COLUMN

_HEADING = re.compile(
    rf"^(?=.*\btps\b)(?=.*\bloss_pct\b)(?=.*\b{VERSION_COLUMN}\b).*?(?P<separator>[,;\t])",
    re.MULTILINE | re.IGNORECASE,
)
_MOST_CHARS_SEARCHED = 4000


def find_heading(text: str) -> re.Match[str] | None:
    """It starts where the line does, and has the group "separator"."""
    return _HEADING.search(text, 0, _MOST_CHARS_SEARCHED)
