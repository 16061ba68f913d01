"""Predict every combination of some parameters, such as --max 1000,5000,20000."""

from __future__ import annotations

import argparse
import os

from pgstatsim import _core
from pgstatsim.cli.parser import print_json
from pgstatsim.cli.plot_flag import add_plot_flag, check_plot_flag, save_plot
from pgstatsim.cli.scenario_flags import add_scenario_flags, given_flags, input_files
from pgstatsim.cli.workers import add_worker_flags
from pgstatsim.display.terminal import as_text
from pgstatsim.errors import InputError

_MOST_PRINTED_POINTS = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [SCENARIO.toml] [flags, each with a value or a list]"
    add = parser.add_argument
    add("scenario", nargs="?", metavar="SCENARIO.toml", help="A scenario file. Flags win over it.")
    add("--output", metavar="FILE.csv", help="Write a row a point. An interrupted sweep resumes.")
    add_plot_flag(parser, "it")
    add("--plot-kind", default="lines", metavar="lines|heat", help="Default: lines.")
    add("--plot-value", metavar="COLUMN", help="Default: loss_pct; with a rate, capacity_loss_pct.")
    add("--rank", action="store_true", help="Print the rows by capacity, the highest first.")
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
        print(as_text(describe(sweep, options.output)))
    return 0


def _as_list(name: str, value: object) -> object:
    if not isinstance(value, str) or "," not in value:
        return value
    is_file = _core.find_parameter(name).kind == "name" and os.path.lexists(value)
    return value if is_file else [item.strip() for item in value.split(",")]
