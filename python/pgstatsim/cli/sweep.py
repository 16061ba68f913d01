"""Predict every combination of some parameters, such as --max 1000,5000,20000."""

from __future__ import annotations

import argparse
import math
import os
from pathlib import Path
from typing import TYPE_CHECKING

from pgstatsim import _core
from pgstatsim.cli.parser import print_json
from pgstatsim.cli.scenario_flags import add_scenario_flags, given_flags
from pgstatsim.errors import InputError
from pgstatsim.output_file import check_no_input
from pgstatsim.text_layout import count, join_sections, number, paragraph, table, warning_lines

if TYPE_CHECKING:
    from pgstatsim.sweeping.run import SweepRun

FORMAT_VERSION = 1

_MOST_PRINTED_POINTS = 100_000
_SHOWN = ("tps", "loss_pct", "loss_pct_low", "loss_pct_high", "miss_ratio", "deallocs_per_s")
_SHOWN_AT_A_RATE = ("capacity_tps", "capacity_loss_pct", "cpu_pct", "latency_p99_ms", *_SHOWN[4:])
_SHOWN_IF_ANY = ("lost_calls_pct", "lost_text_pct", "stats_delay_ms", "elapsed_s", "wal_extra_pct")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [SCENARIO.toml] [flags, each with a value or a list]"
    add = parser.add_argument
    add("scenario", nargs="?", metavar="SCENARIO.toml", help="A scenario file. Flags win over it.")
    add("--output", metavar="FILE.csv", help="Write a row a point. An interrupted sweep resumes.")
    add("--plot", metavar="FILE", help="Draw it, as PNG, SVG or PDF.")
    add("--plot-kind", default="lines", metavar="lines|heat", help="Default: lines.")
    add("--plot-value", default="loss_pct", metavar="COLUMN", help="Default: loss_pct.")
    add("--rank", action="store_true", help="Print the rows by capacity, the highest first.")
    add("--threads", type=int, metavar="N", help="Default: one for each core.")
    add("--scheduler", metavar="ADDRESS", help="Run it on the Dask cluster with this scheduler.")
    add_scenario_flags(parser)


def run(options: argparse.Namespace) -> int:
    from pgstatsim.sweeping.grid import make_grid
    from pgstatsim.sweeping.run import SweepRun

    flags = {name: _as_list(name, value) for name, value in given_flags(options).items()}
    grid = make_grid(options.scenario, flags)
    if options.output is None and grid.size > _MOST_PRINTED_POINTS:
        raise InputError(f"{grid.size:,} points are too many to print; give --output")
    if options.output is not None:
        check_no_input(options.output, [options.scenario])
    if options.rank and options.output is not None:
        raise InputError("rank orders the printed rows, and output writes them in order; give one")
    if options.plot is not None:
        from pgstatsim.plots import check_plot_path, save_figure
        from pgstatsim.sweeping.plot import check_plot, new_figure, plot_sweep

        check_plot_path(Path(options.plot))
        sizes = {name: len(values) for name, values in grid.axes.items()}
        check_plot(sizes, options.plot_kind, options.plot_value)

    sweep = SweepRun(grid)
    where = {"threads": options.threads, "scheduler": options.scheduler}
    sweep.run(options.output, **where, executor=None, progress=True)
    if options.plot is not None:
        figure = new_figure()
        kind, value = options.plot_kind, options.plot_value
        plot_sweep(sweep.to_frame(), kind=kind, value=value, ax=figure.add_subplot())
        save_figure(figure, Path(options.plot))
    if options.rank:
        tps_index = sweep.columns.index("capacity_tps")
        sweep.rows.sort(key=lambda row: 0 if row[-1] else -float(str(row[tps_index])))
    if sweep.failed_points:
        failed = count(sweep.failed_points, "point")
        sweep.warnings.append(f"{failed} failed, the first because {sweep.first_failure}")
    if options.json:
        print_json(_as_json(sweep, options.output))
    else:
        print(_describe(sweep, options.output))
    return 0


def _as_list(name: str, value: object) -> object:
    if not isinstance(value, str) or "," not in value:
        return value
    is_file = _core.find_parameter(name).kind == "name" and os.path.lexists(value)
    return value if is_file else [item.strip() for item in value.split(",")]


def _is_missing(cell: object) -> bool:
    return isinstance(cell, float) and math.isnan(cell)


def _as_json(sweep: SweepRun, output: str | None) -> dict[str, object]:
    rows = [
        {
            name: None if _is_missing(cell) else cell
            for name, cell in zip(sweep.columns, row, strict=True)
        }
        for row in sweep.rows
    ]
    return {
        "format_version": FORMAT_VERSION,
        "points": sweep.grid.size,
        "output": output,
        "rows": rows if output is None else None,
        "warnings": sweep.warnings,
    }


def _describe(sweep: SweepRun, output: str | None) -> str:
    if output is not None:
        resumed = f", {sweep.resumed_rows:,} of them from before" if sweep.resumed_rows else ""
        line = f"Wrote {count(sweep.grid.size, 'row')} to {output}{resumed}."
        return join_sections([paragraph(line)], warning_lines(sweep.warnings))
    records = [dict(zip(sweep.columns, row, strict=True)) for row in sweep.rows]
    losses = [name for name in _SHOWN_IF_ANY if any(float(str(one[name])) > 0 for one in records)]
    main = _SHOWN_AT_A_RATE if "rate" in sweep.grid.scenario else _SHOWN
    shown = (*main[:4], *losses) if losses else main
    rows = [
        (
            *(str(record[name]) for name in sweep.grid.axes),
            *(
                "-" if _is_missing(record[name]) else number(float(str(record[name])))
                for name in shown
            ),
        )
        for record in records
    ]
    own = (text for record in records for text in str(record["warnings"]).split(" | ") if text)
    warnings = list(dict.fromkeys((*sweep.warnings, *own)))[:10]
    heading = (*sweep.grid.axes, *shown)
    return join_sections(table([heading, *rows], text_columns=0), warning_lines(warnings))
