"""The flags of `pgstatsim fleet`, and its run."""

from __future__ import annotations

import argparse

from pgstatsim.cli.help_page import Topic
from pgstatsim.cli.parser import Parser, print_answer, print_json
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.cli.scenario_flags import add_scenario_flags, given_flags
from pgstatsim.cli.topics import refused_by_advice
from pgstatsim.cli.workers import add_worker_flags
from pgstatsim.errors import InputError
from pgstatsim.storage.formats import stamp
from pgstatsim.storage.inputs_used import inputs_of
from pgstatsim.storage.output_file import check_output

EXAMPLES = {
    "Rank the servers in a table, with a row for each:": (
        "pgstatsim fleet servers.csv --html fleet.html"
    ),
    "Judge the last week in Prometheus, and write alerting rules:": (
        "pgstatsim fleet --prometheus http://localhost:9090 --machine db.r6g.4xlarge --rules "
        "rules.yml"
    ),
}
MAIN_FLAGS = (
    "--prometheus",
    "--machine",
    "--budget-pct",
    "--html",
    "--output",
    "--rules",
    "--plot",
)


def add_arguments(parser: Parser) -> None:
    parser.usage = "FILE.csv | FOLDER | --prometheus URL [flags]"
    add = parser.add_argument
    add(
        "servers",
        nargs="?",
        metavar="FILE.csv|FOLDER",
        help="A table with a column named server and a column for any parameter, or a folder of "
        "captures. The flags of a scenario fill in what a server leaves open.",
    )
    add(
        "--budget-pct",
        type=float,
        metavar="PCT",
        help="The loss of capacity at which an alert should fire. Default: 10.",
    )
    add("--html", metavar="FILE", help="Write a page with all servers.")
    add("--output", metavar="FILE.csv", help="Write a row for each server.")
    add("--rules", metavar="FILE.yml", help="Write alerting rules for Prometheus.")
    add_plot_flag(parser, "the worst servers' cost")

    add = parser.topic(Topic("prometheus", "Reading from Prometheus"))
    add("--prometheus", metavar="URL", help="Read the servers' history from this Prometheus.")
    add("--queries", metavar="FILE", help="The queries to ask it. Default: the shipped ones.")
    add("--days", type=float, metavar="N", help="How many days to read. Default: 7.")
    add("--timeout-s", type=float, metavar="S", help="How long an answer may take. Default: 30.")
    add(
        "--write-queries",
        metavar="FOLDER",
        help="Only write the shipped queries, for Prometheus and for postgres_exporter.",
    )
    add_worker_flags(parser)
    add_scenario_flags(parser, hidden=refused_by_advice())


def run(options: argparse.Namespace) -> int:
    if options.write_queries is not None:
        return _write_queries(options)
    from pgstatsim.fleets.run import fleet

    outputs = [options.html, options.output, options.rules, options.plot]
    inputs = [options.servers, options.queries]
    check_plot_flag(options, inputs)
    for at, output in enumerate(outputs):
        if output is not None:
            check_output(output, [*inputs, *outputs[:at]])
    answer = fleet(
        options.servers,
        budget_pct=options.budget_pct,
        prometheus=options.prometheus,
        queries=options.queries,
        days=options.days,
        timeout_s=options.timeout_s,
        threads=options.threads,
        scheduler=options.scheduler,
        executor=None,
        progress=True,
        **given_flags(options),
    )
    for output in filter(None, outputs):
        check_output(output, inputs_of(answer))
    save_plot(options, answer.plot)
    for save, output in zip(
        (answer.save_html, answer.save_csv, answer.save_rules), outputs, strict=False
    ):
        if output is not None:
            save(output)
    print_answer(answer, options)
    return 0


def _write_queries(options: argparse.Namespace) -> int:
    from pgstatsim.fleets.prometheus.queries import SHIPPED_FILES, write_shipped_files

    if options.servers or options.prometheus:
        raise InputError("--write-queries judges nothing; run it alone")
    write_shipped_files(options.write_queries)
    if options.json:
        files = [path.name for path in SHIPPED_FILES]
        print_json({**stamp("queries"), "output": options.write_queries, "files": files})
    else:
        print(
            f"In {options.write_queries}, exporter.yaml is for postgres_exporter's "
            "--extend.query-path.\nIf you change queries.toml, give it as --queries."
        )
    return 0
