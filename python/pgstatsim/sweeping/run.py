"""Runs a sweep's batches, and hands its rows back in order."""

from __future__ import annotations

import hashlib
import math
import pickle
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from itertools import groupby, islice
from typing import TYPE_CHECKING

from pgstatsim import _core
from pgstatsim.base.arguments import File, check_switches
from pgstatsim.display.numbers import count
from pgstatsim.display.progress import Progress
from pgstatsim.errors import InputError
from pgstatsim.inputs.context import read_files
from pgstatsim.predicting.figures import WHOLE_FIGURES
from pgstatsim.predicting.result import column_of
from pgstatsim.scenarios.scenario import ScenarioLike, Value, file_of, named_things
from pgstatsim.storage.output_file import check_output
from pgstatsim.sweeping import work
from pgstatsim.sweeping.csv_file import figure_of, read_records
from pgstatsim.sweeping.executors import answers_in_order, executor_for
from pgstatsim.sweeping.grid import Grid, make_grid
from pgstatsim.sweeping.journal import Journal, open_journal
from pgstatsim.sweeping.rows import FIGURE_COLUMNS, TEXT_COLUMNS, WARNING_SEPARATOR, Row, as_frame

if TYPE_CHECKING:
    import pandas as pd

_ANALYTIC_POINTS_IN_A_BATCH = 200
_WHOLE_COLUMNS = [at for at, name in enumerate(FIGURE_COLUMNS) if name in WHOLE_FIGURES]


def sweep(
    scenario: ScenarioLike = None,
    /,
    *,
    output: File | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    progress: bool = True,
    **parameters: object,
) -> pd.DataFrame:
    """Predict every combination of the parameters that are given as lists, with a row for each.

    With `output`, the rows also go to that CSV file, and an interrupted sweep resumes where it
    stopped. It uses all cores, unless you give a number of `threads`, the address of a Dask
    `scheduler`, or any `executor`. A combination that fails has its message in the column `error`,
    and other bad input raises InputError. Warnings about the whole sweep are in the DataFrame's
    `attrs["warnings"]`.

    >>> frame = sweep(max=[1000, 5000], shapes=3000, model="analytic")
    >>> (frame["miss_ratio"] > 0).tolist()
    [True, False]
    """
    check_switches(progress=progress)
    for name in ("anchor", "against"):
        if isinstance(parameters.get(name), list | tuple):
            raise InputError(
                f"{name} cannot be swept; give it as one dict, and sweep once for each"
            )
    run = SweepRun(make_grid(scenario, parameters))
    run.run(output, threads=threads, scheduler=scheduler, executor=executor, progress=progress)
    return run.to_frame()


class SweepRun:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        files = read_files(grid.file_scenarios())
        self._context = files.to_core()
        self._files = pickle.dumps(files)
        self._id = uuid.uuid4().hex
        self._anchors: dict[tuple[Value, ...], work.Anchor | str] = {}
        self._output: File | None = None
        self.columns = [*map(column_of, grid.axes), *FIGURE_COLUMNS, *TEXT_COLUMNS]
        self.warnings = [*files.warnings, *filter(None, [grid.anchor_remark()])]
        self.rows: list[Row] = []
        self.resumed_rows = 0
        self.first_failure = ""
        self.failed_points = 0

    def run(
        self,
        output: File | None,
        *,
        threads: int | None,
        scheduler: str | None,
        executor: Executor | None,
        progress: bool,
    ) -> None:
        """The rows end up in `output`, or else in `rows`."""
        if output is not None:
            named = (name for one in self.grid.file_scenarios() for _, name in named_things(one))
            check_output(output, [file_of(self.grid.scenario), *named])
        first_anchor = self._anchor_of(next(self.grid.points()))
        if isinstance(first_anchor, str) and not self.grid.anchor_positions():
            raise InputError(first_anchor)
        self._output = output
        with (
            executor_for(threads, scheduler, executor) as (chosen, ahead),
            open_journal(output, self._fingerprint(), self.columns) as journal,
            Progress("Sweeping", self.grid.size, shown=progress) as bar,
        ):
            done = self.resumed_rows = journal.rows if journal else 0
            answers = answers_in_order(
                self._batches(done), lambda batch: chosen.submit(work.run_batch, batch), ahead
            )
            try:
                for batch, results in answers:
                    rows = self._rows_of(batch, results)
                    (journal.add if journal else self.rows.extend)(rows)
                    bar.show(done := done + len(rows))
            except (KeyboardInterrupt, InputError) as error:
                if journal:
                    error.add_note(f"{journal.rows:,} rows are kept; run it again to go on")
                raise
            finally:
                answers.close()
                work.stop_local_work(self._id)
            self._finish(journal)

    def _finish(self, journal: Journal | None) -> None:
        if self.failed_points == self.grid.size:
            if journal:
                journal.discard()
            raise InputError(f"every point failed, the first because {self.first_failure}")
        if journal:
            journal.finish()
        if self._output is not None:
            resumed = islice(read_records(self._output), self.resumed_rows)
            self._count_failures(record["error"] for record in resumed)
        if self.failed_points:
            failed = count(self.failed_points, "point")
            self.warnings.append(f"{failed} failed, one because {self.first_failure}")

    def to_frame(self) -> pd.DataFrame:
        return as_frame(self.columns, self._all_rows(), self.warnings)

    def _all_rows(self) -> list[Row]:
        if self._output is None:
            return self.rows
        # The axes come from the grid, since the file does not say that version 18 is a word.
        return [
            [
                *point,
                *(figure_of(name, record[name]) for name in FIGURE_COLUMNS),
                *(record[name] for name in TEXT_COLUMNS),
            ]
            for point, record in zip(self.grid.points(), read_records(self._output), strict=True)
        ]

    def _fingerprint(self) -> str:
        question = repr((_core.VERSION, self.grid, self.columns)).encode()
        return hashlib.sha256(question + self._files).hexdigest()

    def _anchor_of(self, point: tuple[Value, ...]) -> work.Anchor | str:
        names = list(self.grid.axes)
        changes = {names[at]: point[at] for at in self.grid.anchor_positions()}
        key = tuple(changes.values())
        if key not in self._anchors:
            scenario = self.grid.scenario.replace(**changes)
            self._anchors[key] = work.find_anchor(scenario, self._context)
        return self._anchors[key]

    def _batches(self, start: int) -> Iterator[work.Batch]:
        grid, positions = self.grid, self.grid.anchor_positions()
        is_analytic = "model" not in grid.axes and grid.scenario.get("model") == "analytic"
        size = _ANALYTIC_POINTS_IN_A_BATCH if is_analytic else 1
        for _, alike in groupby(grid.points(start), lambda point: [point[at] for at in positions]):
            while points := list(islice(alike, size)):
                anchor = self._anchor_of(points[0])
                yield work.Batch(
                    self._id, self._files, grid.scenario, (*grid.axes,), anchor, points
                )

    def _rows_of(self, batch: work.Batch, results: list[work.Result]) -> list[Row]:
        rows: list[Row] = []
        for point, (figures, evidence, warnings, error_text) in zip(
            batch.points, results, strict=True
        ):
            kept = figures or [math.nan] * len(FIGURE_COLUMNS)
            for at in _WHOLE_COLUMNS:
                kept[at] = round(kept[at], 0)
            rows.append([*point, *kept, evidence, WARNING_SEPARATOR.join(warnings), error_text])
        self._count_failures(result[-1] for result in results)
        return rows

    def _count_failures(self, errors: Iterable[str]) -> None:
        for error in filter(None, errors):
            self.failed_points += 1
            self.first_failure = self.first_failure or error
