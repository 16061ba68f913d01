"""Writes a workload out, for a pgbench and a server of the user's own."""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from pathlib import Path

from pgstatsim.display.document import Document
from pgstatsim.display.result import Result
from pgstatsim.live.choose_load import choose_load
from pgstatsim.live.measurable import measurable
from pgstatsim.scenarios.scenario import Scenario
from pgstatsim.storage.output_file import whole_folder


@dataclass(frozen=True, kw_only=True)
class WrittenScripts(Result):
    _FORMAT = "scripts"

    output: str
    files: tuple[str, ...]
    warnings: tuple[str, ...]

    def _document(self) -> Document:
        advice = (
            f"Wrote {len(self.files)} files. In {self.output}, run setup.sh once and then run.sh, "
            "for example with -T 60. Both reach the server that PGHOST and PGDATABASE name."
        )
        return Document([[advice]], self.warnings)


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
    with whole_folder(folder) as target:
        for name, text in files.items():
            (target / name).write_text(f"{text}\n", encoding="utf-8")
            if name.endswith(".sh"):
                (target / name).chmod(0o755)
    return WrittenScripts(output=folder, files=tuple(files), warnings=load.warnings)
