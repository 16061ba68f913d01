"""Rank many servers by risk, each with its diagnosis, first remedy, headroom and alert."""

from __future__ import annotations

import argparse

from pgstatsim.cli.parser import print_answer, print_json
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.cli.scenario_flags import add_scenario_flags, given_flags
from pgstatsim.cli.workers import add_worker_flags
from pgstatsim.errors import InputError
from pgstatsim.storage.formats import stamp
from pgstatsim.storage.inputs_used import inputs_of
from pgstatsim.storage.output_file import check_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE.csv | FOLDER | --prometheus URL [flags]"
    add = parser.add_argument
    add(
        "servers",
        nargs="?",
        metavar="FILE.csv|FOLDER",
        help="A table with the column server, any parameters and perhaps time; or a folder of "
        "captures. The flags of a scenario fill in what a server leaves open.",
    )
    add(
        "--budget-pct", type=float, metavar="PCT", help="The loss from which to alert. Default: 10."
    )
    add("--html", metavar="FILE", help="Write a page with all servers.")
    add("--output", metavar="FILE.csv", help="Write a row for each server.")
    add("--rules", metavar="FILE.yml", help="Write the thresholds as Prometheus's alerting rules.")
    add_plot_flag(parser, "the worst servers' cost")
    add("--prometheus", metavar="URL", help="Read the servers' history from there.")
    add("--queries", metavar="FILE", help="What to ask it. Default: the shipped queries.")
    add("--days", type=float, metavar="N", help="How far back to read. Default: 7.")
    add("--timeout-s", type=float, metavar="S", help="How long an answer may take. Default: 30.")
    add(
        "--write-queries",
        metavar="FOLDER",
        help="Only write the shipped queries, for Prometheus and for postgres_exporter.",
    )
    add_worker_flags(parser)
    add_scenario_flags(parser)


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
