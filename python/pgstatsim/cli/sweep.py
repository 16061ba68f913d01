"""The flags of `pgstatsim sweep`, and its run."""

from __future__ import annotations

import argparse
import os

from pgstatsim import _core
from pgstatsim.cli.help_page import Topic
from pgstatsim.cli.parser import Parser, print_json
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.cli.scenario_flags import SCENARIO_HELP, add_scenario_flags, given_flags, input_files
from pgstatsim.cli.workers import add_worker_flags
from pgstatsim.display.terminal import show
from pgstatsim.errors import InputError

_MOST_PRINTED_POINTS = 100_000
EXAMPLES = {
    "Try three values of pg_stat_statements.max, and draw them:": (
        "pgstatsim sweep --max 1000,5000,20000 --shapes 50000 --zipf 1 --plot max.png"
    ),
    "Find a machine for three times the load. Today's machine comes first:": (
        "pgstatsim sweep --machine db.r6g.4xlarge,db.r7g.8xlarge --rate 12000 "
        "--observed-cpu-pct 35 --load-factor 3"
    ),
}
MAIN_FLAGS = (
    "--machine",
    "--cores",
    "--max",
    "--distinct-ratio",
    "--load-factor",
    "--output",
    "--plot",
)


def add_arguments(parser: Parser) -> None:
    parser.usage = "[SCENARIO.toml] [flags, each with a value or a list such as 1,2,3]"
    add = parser.add_argument
    add("scenario", nargs="?", metavar="SCENARIO.toml", help=SCENARIO_HELP)
    add(
        "--output",
        metavar="FILE.csv",
        help="Write all figures to this file. An interrupted sweep then resumes where it stopped.",
    )
    add_plot_flag(parser, "the sweep")
    add = parser.topic(Topic("output", "The form of the answer"))
    add("--rank", action="store_true", help="Print the rows by capacity, the highest first.")
    add(
        "--plot-kind",
        default="lines",
        metavar="lines|heat",
        help="Draw lines, or a heat map of two lists. Default: lines.",
    )
    add(
        "--plot-value",
        metavar="COLUMN",
        help="The figure to draw. Default: loss_pct, or capacity_loss_pct at a fixed load.",
    )
    add_worker_flags(parser)
    add_scenario_flags(parser)


def run(options: argparse.Namespace) -> int:
    from pgstatsim.sweeping.answer import as_dict, describe
    from pgstatsim.sweeping.grid import make_grid
    from pgstatsim.sweeping.run import SweepRun

    flags = {name: _as_list(name, value) for name, value in given_flags(options).items()}
    grid = make_grid(options.scenario, flags)
    if options.output is None and grid.size > _MOST_PRINTED_POINTS:
        raise InputError(f"{grid.size:,} points are too many to print; give --output")
    if options.rank and options.output is not None:
        raise InputError("rank orders the printed rows, and output writes them in order; give one")
    check_plot_flag(options, [options.output, *input_files(options, grid.file_scenarios())])
    if options.plot is not None:
        from pgstatsim.sweeping.plot import check_plot, plot_sweep

        sizes = {name: len(values) for name, values in grid.axes.items()}
        check_plot(sizes, options.plot_kind, options.plot_value)

    sweep = SweepRun(grid)
    where = {"threads": options.threads, "scheduler": options.scheduler}
    sweep.run(options.output, **where, executor=None, progress=True)
    kind, value = options.plot_kind, options.plot_value
    save_plot(options, lambda: plot_sweep(sweep.to_frame(), kind=kind, value=value))
    if options.rank:
        tps_index = sweep.columns.index("capacity_tps")
        sweep.rows.sort(key=lambda row: 0 if row[-1] else -float(str(row[tps_index])))
    if options.json:
        print_json(as_dict(sweep, options.output))
    else:
        show(describe(sweep, options.output))
    return 0


def _as_list(name: str, value: object) -> object:
    if not isinstance(value, str) or "," not in value:
        return value
    is_file = _core.find_parameter(name).kind == "name" and os.path.lexists(value)
    return value if is_file else [item.strip() for item in value.split(",")]
