"""Every kind of plot can be read without knowing the code."""

import functools
import itertools
import re
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.text import Text

import pgstatsim
from pgstatsim import _core
from pgstatsim.advice import charts
from pgstatsim.display.plots import figure_label
from pgstatsim.sweeping.rows import FIGURE_COLUMNS

STORED = Path(__file__).parents[2] / "stored"
LOAD = {"client_host": "remote", "rate": 12_000, "observed_cpu_pct": 35}
MACHINES = ["db.r6g.4xlarge", "db.r7g.8xlarge", "db.r7i.16xlarge"]
POSTGRESQL_NAMES = re.compile(r"pg_stat_statements(\.\w+)?|auto_explain|track_(planning|utility)")


@functools.cache
def stored(name):
    return pgstatsim.load(STORED / f"{name}.json")


def swept(*, kind="lines", value=None, **parameters):
    rows = pgstatsim.sweep(**parameters, model="analytic")
    return pgstatsim.plot_sweep(rows, kind=kind, value=value)


def equal_lines():
    """No table here ever evicts, so its size changes nothing."""
    return swept(cores=[2, 4, 8, 16], max=[2000, 5000, 20_000])


def equal_histories():
    rows = [
        {"server": server, "time": hour, "rate": 9000, "observed_cpu_pct": 30 + hour}
        for server in ("orders", "a-long-name.eu-central-1.rds.example.com")
        for hour in range(3)
    ]
    return pgstatsim.fleet(pd.DataFrame(rows), model="analytic").plot()


def many_groups():
    base = pd.DataFrame({"clients": [1, 1, 1, 8, 8, 8], "tps": [99, 100, 101, 790, 800, 810]})
    return pgstatsim.compare(base, base.assign(tps=0.9 * base["tps"])).plot()


PLOTS = {
    **{
        kind: lambda kind=kind: stored(f"0.1/{kind}").plot()
        for kind in ("advice", "calibration", "measurement", "prediction", "timeline", "validation")
    },
    "no loss": lambda: pgstatsim.predict(preload=False, model="analytic").plot(),
    "table sizes": lambda: charts.draw_table_sizes(stored("0.1/advice")),
    "core counts": lambda: stored("0.1/advice").plot(part="by_cores"),
    "many groups": many_groups,
    "fleet": lambda: stored("0.2/fleet").plot(),
    "history": equal_histories,
    "lines": lambda: swept(distinct_ratio=[0, 0.001, 0.1], design=["stock", "entry_lwlock"]),
    "machines": lambda: swept(machine=MACHINES, load_factor=6, **LOAD),
    "heat": lambda: swept(kind="heat", value="miss_ratio", text_bytes=[50, 500], zipf=[0, 1]),
}


def legends_of(figure):
    return [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]


def entries_of(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


@pytest.mark.parametrize("kind", PLOTS)
def test_a_plot_is_labelled_in_words_that_cover_nothing(kind):
    figure = PLOTS[kind]().figure
    figure.draw_without_rendering()
    panels = [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    for axes in panels:
        assert all((axes.get_xlabel(), axes.get_ylabel(), axes.get_title("left")))
        assert len(axes.lines) + len(axes.collections) <= 1 or legends_of(figure)
        for legend in legends_of(figure):
            assert not legend.get_window_extent().overlaps(axes.bbox)

    for text in figure.findobj(Text):
        assert not re.search(r"\w_\w|\w=\w", POSTGRESQL_NAMES.sub("", text.get_text()))
    drawn, page = figure.get_tightbbox(), figure.bbox_inches.padded(0.01)
    assert page.contains(*drawn.min), "something is cut off"
    assert page.contains(*drawn.max), "something is cut off"


@pytest.mark.parametrize("draw", [equal_lines, equal_histories])
def test_a_line_shows_from_under_an_equal_one(draw):
    lines = [line for line in draw().lines if len(line.get_ydata()) > 2]
    assert len(lines) > 1
    for under, over in itertools.combinations(lines, 2):
        assert list(under.get_ydata()) == list(over.get_ydata())
        assert under.get_color() != over.get_color()
        assert under.get_linewidth() > over.get_linewidth()
        assert under.get_marker() != over.get_marker()
        assert (over.is_dashed(), over.get_markerfacecolor()) == (True, "none")


def test_the_legend_names_equal_lines_and_the_band():
    assert entries_of(equal_lines()) == [
        "max = 2,000",
        "max = 5,000\n(equal to max = 2,000)",
        "max = 20,000\n(equal to max = 2,000)",
        "90% interval",
    ]


def test_equal_points_stand_side_by_side():
    over_names = swept(machine=MACHINES, max=[2000, 5000]).lines
    runs = pgstatsim.compare([5, 5, 5], [5, 5, 5]).plot().lines
    for lines in (over_names, [line for line in runs if "one run" in line.get_label()]):
        points = [tuple(point) for line in lines for point in line.get_xydata()]
        assert len(set(points)) == len(points) == 6


def test_a_machine_that_falls_behind_is_marked():
    axes = PLOTS["machines"]()
    (crosses,) = (one for one in axes.collections if one.get_label() == "cannot carry the load")
    assert [place for place, _ in crosses.get_offsets()] == [0]
    assert "cannot carry the load" not in entries_of(swept(machine=MACHINES, **LOAD))


def test_every_figure_has_its_own_label_with_its_unit():
    labels = {name: figure_label(name) for name in FIGURE_COLUMNS}
    assert len(set(labels.values())) == len(labels)
    for figure in _core.all_figures():
        if figure.name in labels and figure.unit not in ("count", "share"):
            assert re.search(rf" {figure.unit}( |$)", labels[figure.name])
