"""Writes a workload out, for a pgbench and a server of the user's own."""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pgstatsim.live.choose_load import choose_load
from pgstatsim.live.measurable import measurable
from pgstatsim.output_file import empty_folder, write_text
from pgstatsim.scenario import Scenario
from pgstatsim.text_layout import join_sections, paragraph, warning_lines


@dataclass(frozen=True)
class WrittenScripts:
    folder: str
    files: tuple[str, ...]
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"folder": self.folder, "files": list(self.files), "warnings": list(self.warnings)}

    def __str__(self) -> str:
        advice = (
            f"Wrote {len(self.files)} files. In {self.folder}, run setup.sh once and then run.sh, "
            "for example with -T 60. Both reach the server that PGHOST and PGDATABASE name."
        )
        return join_sections([paragraph(advice)], warning_lines(self.warnings))


def write_scripts(scenario: Scenario, folder: str) -> WrittenScripts:
    scenario = measurable(scenario, default_cores=1)
    load = choose_load(scenario, None, None)
    clients = int(scenario["clients"])
    arguments = load.arguments(Path(), clients, min(clients, int(scenario["cores"])))
    setup = [f"pgbench -i -s {load.scale}"] if load.scale else []
    files = {script.file_name: script.text for script in load.scripts if script.text}
    if load.setup_sql:
        files["setup.sql"] = load.setup_sql.rstrip()
        setup.append("psql -X -v ON_ERROR_STOP=1 -f setup.sql")
    start = '#!/bin/sh -e\ncd "$(dirname "$0")"\n'
    files["setup.sh"] = start + "\n".join(setup)
    files["run.sh"] = f'{start}exec pgbench -n {shlex.join(arguments)} "$@"'
    target = empty_folder(folder)
    for name, text in files.items():
        write_text(target / name, f"{text}\n")
        if name.endswith(".sh"):
            (target / name).chmod(0o755)
    return WrittenScripts(folder, tuple(files), load.warnings)
