"""Finds PostgreSQL's programs."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pgstatsim.base.arguments import File
from pgstatsim.errors import InputError

PROGRAMS = ("postgres", "initdb", "pgbench", "psql")

_PACKAGE_FOLDERS = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "usr/local/pgsql/bin")
_WHAT_TO_INSTALL = (
    "install postgresql (Debian, Ubuntu, conda-forge) or postgresql-server and postgresql-contrib "
    "(Fedora, Red Hat), or give --bindir"
)
_TIMEOUT_S = 30


@dataclass(frozen=True)
class Installation:
    bindir: Path
    #: (15,) or (9, 6).
    version: tuple[int, ...]
    #: As the server gives it, such as "18.1" or "19devel".
    release: str = ""

    @property
    def version_name(self) -> str:
        return ".".join(map(str, self.version))

    def has_library(self, name: str) -> bool:
        folder = _output_of(self.bindir / "pg_config", "--pkglibdir")
        return bool(folder) and Path(folder, f"{name}.so").exists()

    def version_of(self, extension: str) -> str | None:
        folder = _output_of(self.bindir / "pg_config", "--sharedir")
        with suppress(OSError):
            control = Path(folder, "extension", f"{extension}.control").read_text(errors="replace")
            if found := re.search(r"default_version *= *'([\d.]+)'", control):
                return found[1]
        return None


def find_installation(bindir: File | None) -> Installation:
    """Take `bindir`; or else what pg_config names, the PATH has, or the newest package brought."""
    if bindir is not None:
        folder = Path(bindir).expanduser().absolute()
        if _missing_programs(folder) and not _missing_programs(folder / "bin"):
            folder /= "bin"
        if missing := _missing_programs(folder):
            raise InputError.at(
                os.fspath(bindir), f"has no {' or '.join(missing)}; name PostgreSQL's bin folder"
            )
        return _identify(folder)
    for folder in _named_folders():
        if not _missing_programs(folder):
            return _identify(folder)
    packaged = [
        _identify(folder)
        for pattern in _PACKAGE_FOLDERS
        for folder in Path("/").glob(pattern)
        if not _missing_programs(folder)
    ]
    if not packaged:
        raise InputError(f"found no PostgreSQL server with pgbench; {_WHAT_TO_INSTALL}")
    return max(packaged, key=lambda installation: installation.version)


def require_synthetic_workloads(installation: Installation) -> None:
    if installation.version < (11,):
        raise InputError.at(
            str(installation.bindir),
            f"is PostgreSQL {installation.version_name}, and synthetic workloads need the pgbench "
            "of 11 or later; give another bindir, or measure a built-in workload",
        )


def _missing_programs(folder: Path) -> list[str]:
    return [name for name in PROGRAMS if not os.access(folder / name, os.X_OK)]


def _named_folders() -> Iterator[Path]:
    if bindir := _output_of("pg_config", "--bindir"):
        yield Path(bindir)
    if server := shutil.which("postgres"):
        yield Path(server).resolve().parent


def _output_of(*command: str | Path) -> str:
    with suppress(OSError, subprocess.SubprocessError):
        answer = subprocess.run(command, capture_output=True, timeout=_TIMEOUT_S, check=True)
        return os.fsdecode(answer.stdout).strip()
    return ""


def _identify(folder: Path) -> Installation:
    found = re.search(r"\) ((\d+)(?:\.(\d+))?[\w.]*)", _output_of(folder / "postgres", "--version"))
    if not found:
        raise InputError.at(str(folder / "postgres"), "does not run, or does not tell its version")
    major = int(found[2])
    return Installation(folder, (major,) if major >= 10 else (major, int(found[3] or 0)), found[1])
