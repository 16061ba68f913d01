"""What Python knows of the files of machine profiles, which the core reads."""

from __future__ import annotations

import json
import re

MAX_PROFILE_BYTES = 1 << 20


def looks_like_profile(text: str) -> bool:
    return '"pgstatsim-machine"' in text


def profile_json(content: object) -> str:
    text = json.dumps(content, indent=2)
    # A cost, or a row of a matrix, reads best on one line.
    for innermost in (r"\[[^\[\]{}]*\]", r'\{\s*"value":[^{}]*\}'):
        text = re.sub(innermost, lambda match: " ".join(match[0].split()), text)
    return f"{text}\n"
