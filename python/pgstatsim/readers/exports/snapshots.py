"""What happened between two exports of one server."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pgstatsim.errors import InputError
from pgstatsim.readers.exports.info import Info
from pgstatsim.readers.exports.record import Export

# A pass removes a twentieth of a table that is 97.5% full on average.
_PASSES_IN_A_TABLE = 19.5
_SWAPPED = "they are swapped, or the statistics were reset in between"


@dataclass(frozen=True)
class Difference:
    export: Export
    #: Entries that were there before, and have been called since.
    kept_entries: int
    #: The fewest passes that explain the entries that have gone.
    least_deallocs: float


def subtract_export(later: Export, earlier: Export, names: tuple[str, str]) -> Difference:
    """`names` are those of the later file and of the earlier one."""
    pairs = _paired_rows(later, earlier, names)
    if not pairs:
        raise InputError(f"{names[0]} and {names[1]} share no entry; export one server twice")
    calls = array("q", later.calls)
    times_ms = array("d", later.total_time_ms or ())
    counters = {name: array("d", values) for name, values in later.counters.items()}
    sums = [
        (times_ms, earlier.total_time_ms),
        *((values, earlier.counters.get(name)) for name, values in counters.items()),
    ]
    fallen = kept = 0
    for row, before in pairs:
        # An entry that was evicted and came back counts from zero.
        if calls[row] < earlier.calls[before]:
            fallen += earlier.calls[before]
            continue
        calls[row] -= earlier.calls[before]
        kept += calls[row] > 0
        for values, earlier_values in sums:
            if values and earlier_values:
                values[row] = max(values[row] - earlier_values[before], 0)
            elif values:
                values[row] *= calls[row] / (later.calls[row] or 1)
    if 2 * fallen > earlier.total_calls:
        raise InputError(f"{names[0]} has fewer calls than {names[1]}; {_SWAPPED}")
    if not any(calls):
        raise InputError(f"nothing was called between {names[1]} and {names[0]}; wait longer")
    gone = earlier.entries - len(pairs)
    return Difference(
        replace(later, calls=calls, total_time_ms=times_ms or None, counters=counters),
        kept,
        gone / earlier.entries * _PASSES_IN_A_TABLE,
    )


def _paired_rows(later: Export, earlier: Export, names: tuple[str, str]) -> list[tuple[int, int]]:
    """Each entry that both have, as its row in the later one and its row in the earlier one.

    Without role and database, entries may share an identity. The busiest of those then goes with
    the busiest, and so on, which keeps the sum of their new calls right.
    """
    identities = _identities(later, names[0])
    earlier_identities = _identities(earlier, names[1])
    unpaired: dict[int, list[int]] = {}
    for row in sorted(range(earlier.entries), key=earlier.calls.__getitem__):
        unpaired.setdefault(earlier_identities[row], []).append(row)
    return [
        (row, rows_before.pop())
        for row in sorted(range(later.entries), key=later.calls.__getitem__, reverse=True)
        if (rows_before := unpaired.get(identities[row]))
    ]


def _identities(export: Export, name: str) -> Sequence[int]:
    if export.identities is None:
        raise InputError.at(
            name,
            "two snapshots are matched by queryid; export it with all its digits, as a member of "
            "pg_read_all_stats",
        )
    return export.identities


def subtract_info(later: Info, earlier: Info, names: tuple[str, str]) -> Info:
    window_s = None
    if later.window_s is not None and earlier.window_s is not None:
        window_s = later.window_s - earlier.window_s
    if later.deallocs < earlier.deallocs or (window_s is not None and window_s <= 0):
        raise InputError(f"{names[0]} is not later than {names[1]}; {_SWAPPED}")
    return Info(later.deallocs - earlier.deallocs, window_s)
