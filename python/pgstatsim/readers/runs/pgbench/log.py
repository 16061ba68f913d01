"""The logs of pgbench -l, with or without --aggregate-interval. One process is one run."""

from __future__ import annotations

import math
import operator
import re
import statistics
from abc import ABC, abstractmethod
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.pgbench.log_lines import FAILURES, LogFormat, LogLines
from pgstatsim.readers.runs.pgbench.run_notes import failure_note
from pgstatsim.readers.runs.pgbench.series import Series
from pgstatsim.readers.runs.run import LARGEST_RESULT, Run, Runs, warning_about
from pgstatsim.readers.text.file import TextFile

_FILE_NAME = re.compile(r"(?P<process>.*?\.\d+)(?:\.(?P<thread>\d{1,3}))?(?:\.gz)?")
_MAX_CLIENTS = 100_000
# A seventh column is the lag in microseconds or the number of retries, which is far smaller.
_MIN_TYPICAL_LAG_US = 10


def process_of(file_name: str) -> str:
    """What the names of one process's files share: pgbench_log.PID, with its folder."""
    path = Path(file_name)
    match = _FILE_NAME.fullmatch(path.name)
    return str(path.with_name(match["process"])) if match else file_name


def start_log(log_format: LogFormat) -> ProcessLog:
    is_aggregate = log_format.kind == "pgbench_aggregate_log"
    return (_AggregateLog if is_aggregate else _TransactionLog)(log_format)


class ProcessLog(ABC):
    """Takes the files of a process's threads, one after another."""

    def __init__(self, log_format: LogFormat) -> None:
        self._format = log_format
        self._files: list[str] = []
        self._warnings: list[str] = []
        self._series = Series()
        self._succeeded = self._failed = self._skipped = self._latency_sum_us = 0
        self._is_rate_limited = False

    def add_file(self, text: TextFile) -> None:
        self._files.append(text.name)
        lines = LogLines(text, self._format)
        for cells, width in lines:
            try:
                self._add_rows(cells, width)
            except InputError:
                raise
            except (ValueError, OverflowError):
                raise lines.damage() from None
        self._warnings += lines.warnings

    def finish(self) -> Runs:
        run = self._to_run()
        warnings = (*self._warnings, *(warning_about(run, note) for note in run.notes))
        return Runs(name=run.file, kind=self._format.kind, runs=(run,), warnings=warnings)

    @abstractmethod
    def _add_rows(self, cells: list[str], width: int) -> None: ...

    @abstractmethod
    def _to_run(self) -> Run: ...

    def _count(self, tick: int, succeeded: int, latency_sum_us: int) -> None:
        if succeeded > LARGEST_RESULT or latency_sum_us > LARGEST_RESULT:
            raise OverflowError
        self._series.add(tick, succeeded, latency_sum_us)
        self._succeeded += succeeded
        self._latency_sum_us += latency_sum_us

    def _common_run(self, first_tick: int, last_tick: int, tick_s: int) -> Run:
        """The first and the last tick are partial, and so are left out of the rates."""
        buckets = self._series.between(first_tick, last_tick)
        bucket_s = tick_s * self._series.ticks_per_bucket
        progress_tps = tuple(count / bucket_s for count, _ in buckets)
        notes = []
        if not self._succeeded:
            notes.append("no transaction succeeded")
        elif self._failed:
            notes.append(failure_note(self._failed, self._succeeded))
        if self._skipped:
            notes.append(f"{self._skipped:,} late transactions were skipped, and have no latency")
        if self._has_other_threads():
            notes.append(
                "the files of some of its threads were not given, so its rate is only a part; "
                "name the folder, or all of them"
            )
        return Run(
            file=self._files[0],
            tps=statistics.fmean(progress_tps) if any(progress_tps) else None,
            latency_ms=self._latency_sum_us / max(self._succeeded, 1) / 1000 or None,
            usable=self._succeeded > 0,
            is_rate_limited=self._is_rate_limited or self._skipped > 0,
            transactions=self._succeeded,
            failed_transactions=self._failed,
            progress_tps=progress_tps,
            progress_latency_ms=tuple(sum_us / count / 1000 for count, sum_us in buckets if count),
            notes=tuple(notes),
            tool="pgbench",
        )

    def _has_other_threads(self) -> bool:
        matches = [_FILE_NAME.fullmatch(Path(name).name) for name in self._files]
        threads = {int(match["thread"] or 0) for match in matches if match}
        following = Path(f"{process_of(self._files[0])}.{len(threads)}")
        return bool(threads) and (max(threads) >= len(threads) or following.exists())

    def _joined_runs(self) -> InputError:
        return InputError.at(
            self._files[-1],
            "the log starts again part of the way through, so it holds several runs or threads; "
            "give the files as pgbench wrote them",
        )


class _TransactionLog(ProcessLog):
    def __init__(self, log_format: LogFormat) -> None:
        super().__init__(log_format)
        self._start_s, self._end_s = math.inf, 0.0
        self._first_second, self._last_second = 10**10, 0
        # By client. Gaps between transaction numbers are the only sign of sampling.
        self._first_numbers: dict[str, str] = {}
        self._last_numbers: dict[str, str] = {}

    def _add_rows(self, cells: list[str], width: int) -> None:
        if width > 6 and not self._first_numbers:
            lags_us = list(map(int, cells[6::width]))
            self._is_rate_limited = width > 7 or statistics.fmean(lags_us) > _MIN_TYPICAL_LAG_US
        self._note_numbers(cells[0::width], cells[1::width])
        latencies, position = cells[2::width], 0
        for second, rows in groupby(cells[4::width]):
            count = len(list(rows))
            self._add_second(int(second), latencies[position : position + count])
            position += count
        first_latency_us = int(cells[2]) if cells[2].isdigit() else 0
        start_s = int(cells[4]) + (int(cells[5]) - first_latency_us) / 1e6
        self._start_s = min(self._start_s, start_s)
        self._end_s = max(self._end_s, int(cells[4 - width]) + int(cells[5 - width]) / 1e6)

    def _note_numbers(self, clients: list[str], numbers: list[str]) -> None:
        self._last_numbers.update(zip(clients, numbers, strict=True))
        if len(self._last_numbers) > _MAX_CLIENTS:
            raise InputError.at(self._files[-1], "its first column cannot be pgbench's clients")
        if len(self._last_numbers) > len(self._first_numbers):
            firsts = dict(zip(reversed(clients), reversed(numbers), strict=True))
            self._first_numbers = firsts | self._first_numbers

    def _add_second(self, second: int, latencies: list[str]) -> None:
        if not 10**8 <= second < 10**10:
            raise ValueError(second)
        self._first_second = min(self._first_second, second)
        self._last_second = max(self._last_second, second)
        try:
            latency_sum_us = sum(map(int, latencies))
        except ValueError:
            self._skipped += latencies.count("skipped")
            self._failed += sum(map(latencies.count, FAILURES))
            latencies = list(filter(str.isdigit, latencies))
            latency_sum_us = sum(map(int, latencies))
        self._count(second, len(latencies), latency_sum_us)

    def _to_run(self) -> Run:
        rows = self._succeeded + self._failed + self._skipped
        numbered = sum(
            int(last) - int(self._first_numbers[client]) + 1
            for client, last in self._last_numbers.items()
        )
        # Old versions do not number the transactions that they skip.
        if rows - self._skipped > 1.01 * numbered:
            raise self._joined_runs()
        run = replace(self._common_run(self._first_second, self._last_second, 1), rows=rows)
        if rows < 0.995 * numbered:
            note = (
                f"the log is a sample of about {100 * rows / numbered:.2g}% of the transactions, "
                "so it gives their latency but no TPS"
            )
            notes = (note, *run.notes)
            return replace(run, tps=None, progress_tps=(), transactions=None, notes=notes)
        if not run.progress_tps and self._succeeded and self._end_s > self._start_s:
            run = replace(run, tps=self._succeeded / (self._end_s - self._start_s))
        return replace(run, clients=len(self._last_numbers))


class _AggregateLog(ProcessLog):
    def __init__(self, log_format: LogFormat) -> None:
        super().__init__(log_format)
        self._origin_s = 0
        self._interval_s = 0
        # By file: the starts of its first and its last interval.
        self._spans_s: dict[str, tuple[int, int]] = {}

    def _add_rows(self, cells: list[str], width: int) -> None:
        starts_s = list(map(int, cells[0::width]))
        self._origin_s = self._origin_s or starts_s[0]
        first_s, last_s = self._spans_s.get(self._files[-1], (starts_s[0], 0))
        steps_s = set(map(operator.sub, starts_s, [last_s, *starts_s]))
        if min(steps_s) <= 0:
            raise self._joined_runs()
        if not self._interval_s and (last_s or len(starts_s) > 1):
            self._interval_s = min(steps_s)
        # pgbench writes empty intervals too, so a gap is not a stall.
        if len(steps_s - {self._interval_s}) > (not last_s):
            raise InputError.at(
                self._files[-1],
                "its intervals are uneven, so lines are missing or runs were joined; "
                "give the files as pgbench wrote them",
            )
        self._spans_s[self._files[-1]] = first_s, starts_s[-1]
        self._add_intervals(starts_s, cells, width)
        if width > 6 and not self._is_rate_limited:
            self._is_rate_limited = _total(cells[6::width]) > 0
        if width > 10:
            self._skipped += _total(cells[10::width])
        # Version 15 has two kinds of failure, and 19 a third.
        self._failed += sum(_total(cells[column::width]) for column in range(13, width))

    def _add_intervals(self, starts_s: list[int], cells: list[str], width: int) -> None:
        counts, sums_us = list(map(int, cells[1::width])), list(map(int, cells[2::width]))
        first_tick, position = self._tick(starts_s[0]), 0
        while position < len(counts):
            step = self._series.ticks_per_bucket
            end = position + step - (first_tick + position) % step
            self._count(
                first_tick + position, sum(counts[position:end]), sum(sums_us[position:end])
            )
            position = end

    def _tick(self, start_s: int) -> int:
        # Threads may start a second apart.
        interval_s = self._interval_s or 1
        return (start_s - self._origin_s + interval_s // 2) // interval_s

    def _to_run(self) -> Run:
        firsts, lasts = zip(
            *(map(self._tick, span) for span in self._spans_s.values()), strict=True
        )
        run = self._common_run(max(firsts), min(lasts), self._interval_s or 1)
        if not run.progress_tps:
            note = "it has no interval between its first and its last, so it gives no TPS"
            run = replace(run, notes=(*run.notes, note))
        return replace(run, intervals=max(lasts) - min(firsts) + 1)


def _total(column: list[str]) -> int:
    # Most of these columns are all zeros, and counting is quicker than converting.
    return 0 if column.count("0") == len(column) else sum(map(int, column))
