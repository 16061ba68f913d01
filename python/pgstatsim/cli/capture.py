"""Save a live server's statistics for advise, without changing anything there."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import print_answer, print_json
from pgstatsim.errors import InputError
from pgstatsim.storage.formats import stamp


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "conninfo",
        nargs="?",
        default="",
        metavar="CONNINFO",
        help="A libpq connection string. Default: libpq's.",
    )
    add("--output", default="capture", metavar="FOLDER", help="A new folder. Default: capture.")
    add("--texts", action="store_true", help="Read and save the query texts too.")
    add("--interval-s", type=float, metavar="S", help="Judge an interval of this length.")
    add(
        "--sample-s",
        type=float,
        default=5,
        metavar="S",
        help="Watch the sessions so long. Default: 5.",
    )
    add("--print-sql", action="store_true", help="Do not connect; print a script for psql.")


def run(options: argparse.Namespace) -> int:
    from pgstatsim.capturing.run import capture
    from pgstatsim.capturing.script import sql_to_run

    if not options.print_sql:
        answer = capture(
            options.conninfo,
            output=options.output,
            texts=options.texts,
            interval_s=options.interval_s,
            sample_s=options.sample_s,
        )
        print_answer(answer, options)
    elif options.interval_s is not None:
        raise InputError(
            "the script takes one snapshot, so leave out --interval-s and run it twice"
        )
    elif options.json:
        print_json({**stamp("sql"), "sql": sql_to_run(texts=options.texts)})
    else:
        print(sql_to_run(texts=options.texts))
    return 0
