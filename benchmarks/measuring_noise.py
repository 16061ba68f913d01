"""How narrow and how honest the intervals of `measure` are on this machine.

Usage: python benchmarks/measuring_noise.py [BINDIR]

It takes about 11 minutes, in which nothing else should run.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

import pgstatsim

SECONDS = 60
REPEATS = 3
IDENTICAL_COMPARISONS = 20
SECONDS_OF_IDENTICAL = 10


def half_width(delta):
    return (delta.delta_pct_high - delta.delta_pct_low) / 2


def measure(**options):
    """Return the comparison of the rounds as pairs, and as the plain runs that people compare."""
    with tempfile.TemporaryDirectory() as folder:
        measurement = pgstatsim.measure(
            cores=1,
            clients=1,
            workload="select-only",
            bindir=sys.argv[1] if sys.argv[1:] else None,
            output=folder,
            progress=False,
            **options,
        )
        plain = pgstatsim.compare(Path(folder) / "base.csv", Path(folder) / "candidate.csv")
    return measurement.comparisons[0], plain.comparisons[0]


def main():
    arms = {"base": "track=none", "candidate": "track=top", "seconds": SECONDS}
    widths = {"slices": [], "whole runs": []}
    for _ in range(REPEATS):
        widths["slices"].append(half_width(measure(method="slices", **arms)[0]))
        widths["whole runs"].append(half_width(measure(method="runs", **arms)[1]))
    for name, values in widths.items():
        print(f"95% half-width of {SECONDS} s, {name}:", *(f"{value:.2f}" for value in values))
    print(f"Ratio of the medians: {median(widths['whole runs']) / median(widths['slices']):.1f}")

    alike = [
        measure(base="", seconds=SECONDS_OF_IDENTICAL)[0] for _ in range(IDENTICAL_COMPARISONS)
    ]
    differing = sum(not delta.delta_pct_low <= 0 <= delta.delta_pct_high for delta in alike)
    print(f"Identical arms whose interval excludes zero: {differing} of {len(alike)}")


if __name__ == "__main__":
    main()
