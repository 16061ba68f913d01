"""Writes a file whole or not at all."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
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


@contextmanager
def whole_folder(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a private folder that becomes `path` once the block has ended without an error."""
    target, partial = Path(os.path.realpath(path)), None
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError.at(os.fspath(path), "exists already; name a new folder")
        partial = Path(tempfile.mkdtemp(prefix=".partial-", dir=target.parent))
        yield partial
        partial.replace(target)
    except OSError as error:
        raise InputError.at(os.fspath(path), f"cannot be written: {error.strerror}") from None
    finally:
        if partial:
            shutil.rmtree(partial, ignore_errors=True)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with whole_file(path) as stream:
        stream.write(text.encode())


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a path that cannot take a file, before the work that fills it."""
    target = Path(path)
    if target.is_dir():
        raise InputError.at(os.fspath(path), "cannot be written: it is a folder")
    if not target.parent.is_dir():
        raise InputError.at(os.fspath(path), "cannot be written: there is no such folder")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise InputError.at(os.fspath(path), "cannot be written: Permission denied")


def check_no_input(path: str | os.PathLike[str], inputs: Iterable[object]) -> None:
    """Refuse to replace a file that one of `inputs` names."""
    for name in inputs:
        with suppress(OSError, ValueError):
            if isinstance(name, str | os.PathLike) and Path(path).samefile(name):
                break
    else:
        return
    raise InputError.at(os.fspath(path), "is an input too, and would be lost; name another file")


def make_folder(path: str | os.PathLike[str]) -> Path:
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError.at(os.fspath(path), f"cannot be made a folder: {error.strerror}") from None
    return Path(path)


def empty_folder(path: str | os.PathLike[str]) -> Path:
    """Make a folder for several files. One that holds any already is refused."""
    folder = make_folder(path)
    if not os.access(folder, os.R_OK | os.W_OK):
        raise InputError.at(str(folder), "cannot be written: Permission denied")
    if any(folder.iterdir()):
        raise InputError.at(str(folder), "is not empty; name a new folder")
    return folder
