"""Writes a file whole or not at all."""

from __future__ import annotations

import os
import shutil
import stat
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from pgstatsim.base.arguments import File, path_of
from pgstatsim.errors import InputError


def unwritable(path: File, cause: str | None) -> InputError:
    return InputError.at(os.fspath(path), f"cannot be written: {cause}")


@contextmanager
def whole_file(path: File) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace `path` once the block has ended without an error."""
    import safer

    target = Path(os.path.realpath(path_of("the output", path)))
    partial = target.parent / f".{target.name[:50]}.{threading.get_native_id()}.partial"
    try:
        if is_stream(path):
            with Path(path).open("ab") as device:
                yield device
            return
        # safer's own temporary file is private until it gets the old file's mode. A new file
        # would stay so, whereas a named one follows the umask.
        with safer.open(target, "wb", temp_file=target.exists() or partial) as opened:
            stream = cast(BinaryIO, opened)
            yield stream
            # Some file systems tell of a full disk only now.
            stream.flush()
            os.fsync(stream.fileno())
    except OSError as error:
        raise unwritable(path, error.strerror or "there is no such folder") from None


@contextmanager
def whole_folder(path: File) -> Iterator[Path]:
    """Yield a private folder that becomes `path` once the block has ended without an error."""
    target, partial = Path(os.path.realpath(path_of("the output", path))), None
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError.at(os.fspath(path), "exists already; name a new folder")
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = Path(tempfile.mkdtemp(prefix=".partial-", dir=target.parent))
        yield partial
        partial.replace(target)
    except OSError as error:
        raise unwritable(path, error.strerror) from None
    finally:
        if partial:
            shutil.rmtree(partial, ignore_errors=True)


def write_text(path: File, text: str) -> None:
    with whole_file(path) as stream:
        stream.write(text.encode())


def is_stream(path: File) -> bool:
    """A device, a pipe or our own standard output, which renaming over it would destroy."""
    with suppress(OSError):
        status = Path(path).stat()
        return not stat.S_ISREG(status.st_mode) or os.path.samestat(status, os.fstat(1))
    return False


def check_output(path: File, other_files: Iterable[object] = ()) -> None:
    """Refuse a path that cannot take a file or has another use, before the work that fills it."""
    name, target = path_of("the output", path), Path(path)
    try:
        if target.is_dir():
            raise unwritable(name, "it is a folder")
        if not target.parent.is_dir():
            raise unwritable(name, "there is no such folder")
        if not os.access(target if target.exists() else target.parent, os.W_OK):
            raise unwritable(name, "Permission denied")
    except OSError as error:
        raise unwritable(name, error.strerror) from None
    refuse_to_replace(name, other_files)


def refuse_to_replace(path: File, other_files: Iterable[object]) -> None:
    name = path_of("the output", path)
    others = (other for other in other_files if isinstance(other, str | os.PathLike))
    if any(_are_one_file(name, other) for other in others):
        raise InputError.at(
            name, "is an input or another output too, and would be lost; name another file"
        )


def _are_one_file(first: File, second: File) -> bool:
    with suppress(OSError, ValueError):
        return os.path.realpath(first) == os.path.realpath(second) or Path(first).samefile(second)
    return False


def make_folder(path: File) -> Path:
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError.at(os.fspath(path), f"cannot be made a folder: {error.strerror}") from None
    return Path(path)


def empty_folder(path: File) -> Path:
    """Make a folder for several files. One that holds any already is refused."""
    folder = make_folder(path)
    if not os.access(folder, os.R_OK | os.W_OK):
        raise unwritable(folder, "Permission denied")
    if any(folder.iterdir()):
        raise InputError.at(str(folder), "is not empty; name a new folder")
    return folder
