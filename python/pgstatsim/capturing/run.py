"""Reads a live server's statistics into files."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from pathlib import Path

from pgstatsim.base.arguments import LONGEST_RUN_S, File, number_within
from pgstatsim.capturing.connection import reading
from pgstatsim.capturing.queries import Reader
from pgstatsim.capturing.result import Capture
from pgstatsim.scenarios.toml_file import as_toml
from pgstatsim.storage.output_file import whole_folder


def capture(
    conninfo: str = "",
    /,
    *,
    output: File = "capture",
    texts: bool = False,
    interval_s: float | None = None,
) -> Capture:
    """Save a server's view, info view and settings in the new folder `output`.

    `conninfo` is any libpq connection string. Query texts are read only with `texts`. With
    `interval_s`, two snapshots are taken so far apart. Bad input raises InputError.
    """
    if interval_s is not None:
        interval_s = number_within("interval_s", interval_s, 0.001, LONGEST_RUN_S)
    with whole_folder(output) as folder:
        files = {}
        if interval_s is not None:
            with reading(conninfo) as reader:
                files = reader.save_snapshot(folder, "earlier_", texts=False)
            time.sleep(interval_s)
        with reading(conninfo) as reader:
            files |= reader.save_snapshot(folder, "", texts=texts)
            files |= reader.save_settings(folder)
        (folder / "scenario.toml").write_text(as_toml(files), encoding="utf-8")
    return Capture(
        output=os.fspath(output),
        scenario_file=os.fspath(Path(output) / "scenario.toml"),
        entries=reader.entries,
        warnings=tuple(_warnings(reader, texts=texts, has_two=interval_s is not None)),
    )


def _warnings(reader: Reader, *, texts: bool, has_two: bool) -> Iterator[str]:
    if not reader.sees_all:
        yield (
            "the ids and texts of other roles' queries are hidden from this one; have an "
            "administrator GRANT pg_read_all_stats TO it"
        )
    if not reader.has_info and not has_two:
        yield (
            "there is no info view, so evictions are unknown; give interval_s for two snapshots, "
            "or from PostgreSQL 14 run ALTER EXTENSION pg_stat_statements UPDATE"
        )
    if not texts:
        yield (
            "without texts, their sizes and most families stay unknown; texts reads them, which "
            "costs the server as much as one scrape"
        )
