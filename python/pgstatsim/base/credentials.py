"""Keeps passwords out of what is shown."""

import re

HIDDEN = "(hidden)"

# People leave a slash in a password as it is, although an address should escape it.
_USER_IN_AN_ADDRESS = re.compile(r"(?<=://)(?:[^\s/:]{0,999}:\S{0,999}|[^\s/]{0,999})(?=@)")
_PASSWORD_KEYWORD = re.compile(r"(password *= *)(?:'(?:[^'\\]|\\.)*+'|[^\s&]+)", re.IGNORECASE)


def without_credentials(text: str) -> str:
    """For a text that may hold an address or a connection string."""
    return _PASSWORD_KEYWORD.sub(rf"\1{HIDDEN}", _USER_IN_AN_ADDRESS.sub(HIDDEN, text))
