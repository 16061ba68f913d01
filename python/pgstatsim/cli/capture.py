"""Save a live server's statistics for advise, without changing anything there."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import print_answer, print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("conninfo", nargs="?", default="", help="A libpq connection string. Default: libpq's.")
    add("--output", default="capture", metavar="FOLDER", help="A new folder. Default: capture.")
    add("--texts", action="store_true", help="Read and save the query texts too.")
    add("--seconds", type=float, metavar="N", help="Take two snapshots, so far apart.")
    add("--print-sql", action="store_true", help="Do not connect; print a script for psql.")


def run(options: argparse.Namespace) -> int:
    from pgstatsim.capture_server import capture, sql_to_run

    if not options.print_sql:
        answer = capture(
            options.conninfo, output=options.output, texts=options.texts, seconds=options.seconds
        )
        print_answer(answer, options)
    elif options.json:
        print_json({"sql": sql_to_run(texts=options.texts)})
    else:
        print(sql_to_run(texts=options.texts))
    return 0
