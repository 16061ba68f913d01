"""Tells the statements that read the view from the others, by their texts or their counters."""

from __future__ import annotations

import re

#: In each statement of our own that names the view, so that it is not taken for an agent's.
OWN_MARK = "/* pgstatsim */"

# PostgreSQL matches these two patterns as well, so they keep to what both dialects share.
#: The view, its function or an agent's wrapper, but not the info view, a setting or a string.
READS_THE_VIEW = r"""stat_statements"?([^_.'"a-z]|$)"""
LEAVES_TEXTS_OUT = r"""stat_statements"?\s*\(\s*(showtext\s*(:=|=>)\s*)?(false|\$[0-9])"""

#: Somebody who looks at the view once or twice is no agent.
LEAST_AGENT_CALLS = 3
USUAL_INTERVAL_S = 60
LONGEST_INTERVAL_S = 86_400
BLOCK_BYTES = 8192

#: No version's row is larger without its text.
ROW_BYTES = 500
_LONGEST_AGENT_QUERY_CHARS = 20_000


def reads_texts(query: str) -> bool | None:
    """Whether the query reads the view with its texts. None if it does not read it at all."""
    start = query[:_LONGEST_AGENT_QUERY_CHARS].lower()
    if "stat_statements" not in start or OWN_MARK in start or not re.search(READS_THE_VIEW, start):
        return None
    return not re.search(LEAVES_TEXTS_OUT, start)


def spills_like_the_view(calls: int, temp_bytes: float, shared_bytes: float, entries: int) -> bool:
    """It writes more than the view's bare rows to temporary files, and reads hardly any table."""
    return temp_bytes > max(calls * entries * ROW_BYTES, 2 * shared_bytes)
