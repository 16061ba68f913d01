"""Where a user's own profile and rounds are kept, by the XDG conventions."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from platformdirs.unix import Unix

LOCAL_MACHINE = "local"


def local_profile_path() -> Path:
    return _folders().user_config_path / "local.json"


def rounds_folder() -> Path:
    return _folders().user_state_path / "rounds"


def _folders() -> Unix:
    # Not the folders of each platform, since a stored profile must be found again on macOS too.
    from platformdirs.unix import Unix

    return Unix("pgstatsim")
