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
    identities = _identities(later, names[0])
    row_before = {identity: row for row, identity in enumerate(_identities(earlier, names[1]))}
    calls = array("q", later.calls)
    times_ms = array("d", later.total_time_ms or ())
    counters = {name: array("d", values) for name, values in later.counters.items()}
    sums = [
        (times_ms, earlier.total_time_ms),
        *((values, earlier.counters.get(name)) for name, values in counters.items()),
    ]
    matched = fallen = kept = 0
    for row, identity in enumerate(identities):
        if (before := row_before.get(identity)) is None:
            continue
        matched += 1
        # An entry that was evicted and came back counts from zero.
        if calls[row] < earlier.calls[before]:
            fallen += earlier.calls[before]
            continue
        calls[row] -= earlier.calls[before]
        kept += calls[row] > 0
        for values, earlier_values in sums:
            if values and earlier_values:
                values[row] = max(values[row] - earlier_values[before], 0)
            elif values and calls[row]:
                values[row] *= calls[row] / later.calls[row]
    if not matched:
        raise InputError(f"{names[0]} and {names[1]} share no entry; export one server twice")
    if 2 * fallen > earlier.total_calls:
        raise InputError(f"{names[0]} has fewer calls than {names[1]}; {_SWAPPED}")
    if not any(calls):
        raise InputError(f"nothing was called between {names[1]} and {names[0]}; wait longer")
    gone = len(row_before) - matched
    return Difference(
        replace(later, calls=calls, total_time_ms=times_ms or None, counters=counters),
        kept,
        gone / earlier.entries * _PASSES_IN_A_TABLE,
    )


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
