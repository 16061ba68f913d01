"""Text that can be printed, whatever bytes a file's name or an argument held."""


def printable(text: str) -> str:
    """Bytes that are not UTF-8, which Python keeps as surrogates, become escapes."""
    return text.encode(errors="backslashreplace").decode()
