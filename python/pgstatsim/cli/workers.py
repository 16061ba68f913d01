"""The flags that say where work runs, which sweep and fleet have."""

from __future__ import annotations

import argparse


def add_worker_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--threads", type=int, metavar="N", help="Default: one for each core.")
    add("--scheduler", metavar="ADDRESS", help="Run it on the Dask cluster with this scheduler.")
