"""Keeps two commands from adding to one output."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pgstatsim.base.arguments import File
from pgstatsim.errors import InputError
from pgstatsim.storage.output_file import unwritable


@contextmanager
def sole_use(path: Path, output: File, open_flags: int) -> Iterator[None]:
    """Lock `path`, which serves `output`. The system frees it however the process ends."""
    try:
        descriptor = os.open(path, open_flags, 0o666)
    except OSError as error:
        raise unwritable(output, error.strerror) from None
    try:
        if not _take(descriptor, path):
            raise InputError.at(
                os.fspath(output),
                "another command is writing it; wait for that, or name another output",
            )
        yield
    finally:
        os.close(descriptor)


def _take(descriptor: int, path: Path) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # The other command may have finished and removed it since it was opened.
        return os.path.samestat(os.fstat(descriptor), path.stat())
    except (BlockingIOError, FileNotFoundError):
        return False
