"""Transactions over time, in memory that does not grow with the length of a log."""

from __future__ import annotations

from collections import Counter

_MAX_BUCKETS = 10_000


class Series:
    """Counts and latencies by tick: a second, or an interval of an aggregate log."""

    def __init__(self) -> None:
        self.ticks_per_bucket = 1
        self._counts: Counter[int] = Counter()
        self._latencies_us: Counter[int] = Counter()

    def add(self, tick: int, count: int, latency_sum_us: int) -> None:
        bucket = tick // self.ticks_per_bucket
        self._counts[bucket] += count
        self._latencies_us[bucket] += latency_sum_us
        if len(self._counts) > _MAX_BUCKETS:
            self._widen()

    def between(self, first_tick: int, last_tick: int) -> list[tuple[int, int]]:
        """Count and latency sum of each bucket strictly between two ticks, empty ones included."""
        while (last_tick - first_tick) // self.ticks_per_bucket > _MAX_BUCKETS:
            self._widen()
        buckets = range(first_tick // self.ticks_per_bucket + 1, last_tick // self.ticks_per_bucket)
        return [(self._counts[bucket], self._latencies_us[bucket]) for bucket in buckets]

    def _widen(self) -> None:
        self.ticks_per_bucket *= 2
        self._counts, self._latencies_us = _in_pairs(self._counts), _in_pairs(self._latencies_us)


def _in_pairs(buckets: Counter[int]) -> Counter[int]:
    merged: Counter[int] = Counter()
    for bucket, amount in buckets.items():
        merged[bucket // 2] += amount
    return merged
