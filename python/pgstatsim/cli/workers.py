"""The flags that say where work runs, which sweep and fleet have."""

from __future__ import annotations

from pgstatsim.cli.help_page import Topic
from pgstatsim.cli.parser import Parser


def add_worker_flags(parser: Parser) -> None:
    add = parser.topic(Topic("workers", "Where the work runs"))
    add("--threads", type=int, metavar="N", help="How many threads to use. Default: one a core.")
    add("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster that has this scheduler.")
