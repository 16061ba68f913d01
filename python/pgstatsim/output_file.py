"""Writes a file whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pgstatsim.errors import InputError


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace `path` once the block has ended without an error."""
    target = Path(os.path.realpath(path))
    partial = target.parent / f".{target.name[:100]}.{os.getpid()}.partial"
    try:
        # Renaming over a device or a pipe would destroy it.
        if Path(path).exists() and not target.is_file():
            with Path(path).open("wb") as stream:
                yield stream
            return
        with partial.open("xb") as stream:
            yield stream
        partial.replace(target)
    except OSError as error:
        raise InputError.at(os.fspath(path), f"cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            partial.unlink()
