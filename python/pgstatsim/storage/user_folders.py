"""Where a user's own profile and rounds are kept, by the XDG conventions."""

from __future__ import annotations

import os
from pathlib import Path

LOCAL_MACHINE = "local"


def local_profile_path() -> Path:
    return _folder("XDG_CONFIG_HOME", ".config") / "local.json"


def rounds_folder() -> Path:
    return _folder("XDG_STATE_HOME", ".local/state") / "rounds"


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default) / "pgstatsim"
