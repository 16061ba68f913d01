"""The flags of `pgstatsim capture`, and its run."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import Parser, print_answer, print_json
from pgstatsim.errors import InputError
from pgstatsim.storage.formats import stamp

EXAMPLES = {
    "Save the statistics with the query texts, which explain most:": (
        'pgstatsim capture "host=db dbname=app user=monitor" --output today --texts'
    ),
    "Get a script for a server that only psql can reach:": ("pgstatsim capture --print-sql"),
}
MAIN_FLAGS = ("--output", "--texts", "--interval-s", "--sample-s", "--print-sql")


def add_arguments(parser: Parser) -> None:
    parser.usage = "[CONNINFO] [flags]"
    add = parser.add_argument
    add(
        "conninfo",
        nargs="?",
        default="",
        metavar="CONNINFO",
        help="A connection string or URI, as for psql. PGHOST, .pgpass and the like also apply.",
    )
    add(
        "--output",
        default="capture",
        metavar="FOLDER",
        help="The new folder to save into. Default: capture.",
    )
    add("--texts", action="store_true", help="Read and save the query texts too.")
    add(
        "--interval-s",
        type=float,
        metavar="S",
        help="Take two snapshots so many seconds apart, and count only what lies between them.",
    )
    add(
        "--sample-s",
        type=float,
        default=5,
        metavar="S",
        help="Watch the sessions for so many seconds. Default: 5.",
    )
    add("--print-sql", action="store_true", help="Print a script for psql, and do not connect.")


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
