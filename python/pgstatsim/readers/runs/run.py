"""What the readers of benchmark results return."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pgstatsim.errors import InputError

# Far beyond any measurement, yet sums, ratios and squares of such results stay finite.
SMALLEST_RESULT = 1e-30
LARGEST_RESULT = 1e30

#: The trait of a run that names its column, in a table with a column for each side.
SIDE_TRAIT = "column"


class UnknownKindError(InputError):
    """A file holds no runs, and nothing shows what it holds instead."""


@dataclass(frozen=True, kw_only=True)
class Run:
    """One benchmark run. A field is None where its file does not tell."""

    file: str
    line: int | None = None

    tps: float | None = None
    #: BenchBase's rate of the requests that succeeded. Its TPS counts the others too.
    goodput_tps: float | None = None
    latency_ms: float | None = None
    #: The time that a fixed job took, such as pgbench -i.
    seconds: float | None = None
    #: A bare number, or a cell of a column whose name does not say what it measures.
    value: float | None = None

    #: False if it was aborted, cut short or did nothing. `notes` then says why.
    usable: bool = True
    is_rate_limited: bool = False
    #: Whether it opened a connection for each transaction.
    reconnects: bool = False
    clients: int | None = None
    protocol: str | None = None
    script: str | None = None
    scale: int | None = None
    #: The rest of its configuration, from the other columns of a table.
    label: str | None = None
    #: The benchmark with its version, such as "pgbench 18.0".
    tool: str | None = None
    server_version: str | None = None
    threads: int | None = None
    duration_s: float | None = None

    #: Those that succeeded. None for a sampled log, which does not tell.
    transactions: int | None = None
    failed_transactions: int | None = None
    #: The lines of a transaction log, and the intervals of an aggregate log, partial ones included.
    rows: int | None = None
    intervals: int | None = None
    #: The result over equal, whole stretches of the run: progress lines, or intervals of a log.
    progress_tps: tuple[float, ...] = ()
    progress_latency_ms: tuple[float, ...] = ()
    notes: tuple[str, ...] = ()

    #: What its label is made of: the names of columns, each with its cell.
    traits: tuple[tuple[str, str], ...] = ()
    #: What else may tell its side: the headings above it, the outermost first.
    headings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Runs:
    """The runs of a file, a folder or an array, in the order in which they were made."""

    name: str
    #: pgbench_summary, pgbench_progress, pgbench_log, pgbench_aggregate_log, timings, numbers,
    #: table, sysbench, benchbase, or mixed.
    kind: str
    runs: tuple[Run, ...]
    warnings: tuple[str, ...] = ()
    #: If a table has several columns of results, and so can only be a table of sides: why.
    ambiguity: InputError | None = None


def with_traits(run: Run, traits: Iterable[tuple[str, str]]) -> Run:
    traits = tuple(traits)
    # The name of a column has no space.
    label = ", ".join(
        f"{name}={cell}" if name and " " not in name else cell for name, cell in traits
    )
    return replace(run, traits=traits, label=label or None)


def with_headings_as_traits(run: Run) -> Run:
    """For runs that tell so little of themselves that their headings must keep them apart."""
    titles = [(f"heading {level}", title) for level, title in enumerate(run.headings, 1) if title]
    return with_traits(replace(run, headings=()), (*titles, *run.traits))


def warning_about(run: Run, remark: str) -> str:
    return f"{run.file}{'' if run.line is None else f', line {run.line}'}: {remark}"
