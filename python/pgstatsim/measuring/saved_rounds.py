"""Keeps the finished rounds on disk, so that an interruption loses none."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict

from pgstatsim.base.arguments import File
from pgstatsim.base.server_settings import without_secrets
from pgstatsim.display.result import plain
from pgstatsim.live.arms import Arm
from pgstatsim.live.driver import Tally
from pgstatsim.storage.formats import stamp
from pgstatsim.storage.locks import sole_use
from pgstatsim.storage.output_file import empty_folder, make_folder, write_text
from pgstatsim.storage.user_folders import rounds_folder

_DETAILS = "rounds.json"


class SavedRounds:
    def __init__(self, folder: File | None, arms: Sequence[Arm]) -> None:
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}"
        self.folder = make_folder(rounds_folder() / name if folder is None else folder)
        # It stays empty until the first round, so only a lock keeps a second experiment out.
        with ExitStack() as stack:
            stack.enter_context(sole_use(self.folder, self.folder, os.O_RDONLY))
            empty_folder(self.folder)
            self._lock = stack.pop_all()
        self.rounds: list[list[Tally]] = []
        self.setup: dict[str, object] = {}
        self._arms = arms

    def add(self, tallies: list[Tally]) -> None:
        self.rounds.append(tallies)
        arms = [
            {
                "name": arm.name,
                "pg_version": arm.installation.version_name,
                "settings": without_secrets(arm.settings),
                "rounds": [asdict(tallies[index]) for tallies in self.rounds],
            }
            for index, arm in enumerate(self._arms)
        ]
        details = {**stamp("rounds"), **plain(self.setup)}
        self._write(_DETAILS, json.dumps({**details, "arms": arms}, indent=1))
        for index, arm in enumerate(self._arms):
            rows = (f"{number},{tps:.3f}" for number, tps in enumerate(self.tps(index), start=1))
            self._write(f"{arm.name}.csv", "\n".join(["round,tps", *rows]))

    def tps(self, arm: int) -> list[float]:
        return [tallies[arm].tps for tallies in self.rounds]

    def close(self) -> None:
        with self._lock:
            if not any(self.folder.iterdir()):
                self.folder.rmdir()

    def _write(self, name: str, text: str) -> None:
        write_text(self.folder / name, f"{text}\n")
