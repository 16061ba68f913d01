"""Keeps passwords out of what is shown."""

import re

HIDDEN = "(hidden)"

_CREDENTIAL = re.compile(
    r"(?<=://)[^\s/]{0,999}(?=@)|(?<=\bpassword=)(?:'[^']*'|[^\s&]+)", re.IGNORECASE
)


def without_credentials(text: str) -> str:
    """For a text that may hold an address or a connection string."""
    return _CREDENTIAL.sub(HIDDEN, text)
