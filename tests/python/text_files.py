"""A text as the readers get it from an open file."""

from pgstatsim.readers.text.file import TextFile


def text_file(content, name="file", piece_chars=1 << 16):
    # The first piece tells the kind, and is never short.
    rest = (content[at : at + piece_chars] for at in range(40, len(content), piece_chars))
    return TextFile(name, iter([content[:40] + next(rest, ""), *rest]))
