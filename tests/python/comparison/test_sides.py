"""Both sides in one file, and which columns keep runs apart."""

import pandas as pd
import pytest

import pgstatsim
from pgbench_samples import summary

OLD, NEW = (1510.5, 1498.25, 1503.75), (1402.5, 1395.25, 1410.75)
PAIRS = list(zip(OLD, NEW, strict=True))


def each(template, values):
    return "".join(template.format(value, at=at) for at, value in enumerate(values, start=1))


def rows(template):
    return "".join(template.format(*pair, at=at) for at, pair in enumerate(PAIRS, start=1))


def runs(values):
    return "".join(f"starting vacuum...end.\n{summary(value)}" for value in values)


def headed(write, first="old:\n", second="new:\n"):
    return first + write(OLD) + second + write(NEW)


def listed(template):
    return lambda values: each(template, values)


TPS = "tps = {} (without initial connection time)\n"
FORMS = {
    "lists": headed(listed("{}\n"), "Hi all, here they are.\n\nold:\n", "avg = 1504.2\n\nnew:\n"),
    "comments": headed(listed("{}\n"), "# old\n", "# new\n"),
    "counted": headed(listed("run {at}: {} tps\n"), "## old\n", "## new\n"),
    "bullets": headed(listed("- {}\n"), "**old**\n", "**new**\n"),
    "a line each": headed(listed(" {},"), "old:", "\nnew:"),
    "spaces only": headed(listed(" {}"), "old", "\nnew"),
    "no heading row": rows("old,{0}\nnew,{1}\n"),
    "summaries": headed(runs, "Hello,\nI ran this.\n\n=== old ===\n", "\n=== new ===\n"),
    "alternating": "".join(
        f"Tue Mar  3 10:0{at}:00 UTC 2026\n{side} (run {at})\n$ pgbench -S -T 60\n{summary(tps)}"
        for at, pair in enumerate(PAIRS)
        for side, tps in zip(("old", "new"), pair, strict=True)
    ),
    "numbered": rows("old {at}\n" + TPS.format("{0}") + "new {at}\n" + TPS.format("{1}")),
    "prefixes": rows("old: " + TPS.format("{0}") + "new: " + TPS.format("{1}")),
    "a column": "run,build,tps,cpu %\n" + rows("{at},old,{0},6{at}\n{at},new,{1},7{at}\n"),
    "twin columns": "build,commit,tps\n" + rows("old,3f2a,{0}\nnew,77c1,{1}\n"),
    "side by side": "| run | old | new | diff |\n|-|-|-|-|\n"
    + rows("| {at} | **{0}** | {1} | -7% |\n"),
    "spaced": "Hi,\n\nrun  old  new  diff\n"
    + rows("{at}  {0} ± 12  {1} (-7.1%)  -7%\n")
    + "\nRegards\n",
    "counted rows": "| | old | new |\n" + rows("| run {at} | {0} | {1} |\n"),
    "a row each": "build;try1;try2;try3" + headed(listed(";{}"), "\nold", "\nnew") + "\n",
    "two tables": headed(
        listed("| {at} | {} |\n"),
        *(f"\n## {side}\n\n| run | tps |\n|--|--|\n" for side in ("old", "new")),
    ),
    "one table in parts": headed(listed("{at},{}\n"), "old\nrun,tps\n", "new\n"),
    "a grid": "+--+--+\n| | tps |\n+==+==+\n"
    + rows("| old | {0} |\n+--+--+\n| new | {1} |\n+--+--+\n"),
}


@pytest.fixture
def save(tmp_path):
    def save(text, name="results"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


@pytest.mark.parametrize("form", FORMS)
def test_the_first_side_is_the_base(cli, save, form):
    answer = cli("compare", save(FORMS[form]), "--json").json
    (delta,) = answer["comparisons"]
    assert (answer["base"], delta["candidate"], delta["verdict"]) == ("old", "new", "slower")
    assert (delta["base_values"], delta["candidate_values"]) == (list(OLD), list(NEW))


def test_other_headings_and_columns_still_make_groups(save):
    text = "".join(
        f"# {side}\n## reads\n{runs(values)}## writes\n{runs(value / 10 for value in values)}"
        for side, values in (("master", OLD), ("patched", NEW))
    )
    frame = pd.DataFrame(
        [
            (t, b, v)
            for t in ("reads", "writes")
            for pair in PAIRS
            for b, v in zip(("master", "patched"), pair, strict=True)
        ],
        columns=["test", "server", "tps"],
    )
    for source in (save(text), frame):
        found = [
            (d.candidate, d.group[-5:], d.verdict) for d in pgstatsim.compare(source).comparisons
        ]
        assert found == [("patched", "reads", "slower"), ("patched", "rites", "slower")]


def test_a_column_for_each_side_over_client_counts(save):
    text = "clients,threads,v17 tps,v18 tps,v19 tps\n8,2,100.5,90.5,100.1\n16,4,200.5,181.5,200.9\n"
    answer = pgstatsim.compare(save(text))
    assert [(d.candidate, round(d.delta_pct)) for d in answer.pooled] == [
        ("v18 tps", -10),
        ("v19 tps", 0),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "test | old (ms) | new (ms)\nq1 | 120.5 | 100.5\n",
        "test  old  new\nq1  120.5 ms  100.5 ms\nq2  1.205 s  1.005 s\n",
        "| | run 1 | run 2 |\n| old (ms) | 120.5 | 120.5 |\n| new (ms) | 100.5 | 100.5 |\n",
        "Results in seconds:\nold: 120.5 120.5\nnew: 100.5 100.5\n",
        "Time in seconds\nold: 120.5 120.5\nnew: 100.5 100.5\n",
        "clients | old | new | new/old\n8 | 1000 | 1199 | 1.199\n",
        "old: 120.5 s, 120.5 s\nnew: 100.5 s, 100.5 s\n",
        "old:\nTime: 1205.0 ms (00:01.205)\nnew:\nTime: 1005.0 ms (00:01.005)\n",
        "TPS\nclients,old,new\n8,100.5,120.5\n\nLatency\nclients,old,new\n8,120.5,100.5\n",
        "Runs of 60 s\nclients,old,new\n8,100.5,120.5\n\nMemory (MB)\nclients,old,new\n8,9.5,1.5\n",
    ],
    ids=range(10),
)
def test_the_words_around_bare_numbers_say_which_way_is_better(save, text):
    deltas = pgstatsim.compare(save(text)).comparisons
    assert {round(delta.delta_pct, 1) for delta in deltas} == {19.9}


def test_none_is_a_side_and_an_odd_order_is_pointed_out(save):
    answer = pgstatsim.compare(save("track,tps,cpu\n" + rows("top,{1},80\nnone,{0},70\n")))
    assert (answer.base, answer.comparisons[0].candidate) == ("top", "none")
    assert "top comes first" in answer.warnings[0]


def test_metrics_as_rows(save):
    text = "metric,off,on,change\nclients,4,4,0\nlatency (ms),2,2.5,25\ntps,2000.5,1600.5,-20\n"
    (delta,) = pgstatsim.compare(save(text)).comparisons
    assert (delta.candidate, delta.base_values, delta.candidate_values) == (
        "on",
        (2000.5,),
        (1600.5,),
    )
    (run,) = pgstatsim.read(save(text), column="on").contents["runs"]
    assert (run["tps"], run["latency_ms"], run["clients"]) == (1600.5, 2.5, 4)


def test_by_settles_what_tells_the_sides(cli, save):
    path = save("disk,kernel,tps\n" + rows("ssd,a,{0}\nssd,b,{1}\nhdd,a,{0}\nhdd,b,{1}\n"))
    assert "(disk, kernel); name that with --by" in cli("compare", path).refusal
    assert cli("compare", path, "--by", "kernel", "--json").json["base"] == "a"
    assert "choose among disk, kernel" in cli("compare", path, "--by", "host").refusal
    modes = save("protocol,tps\n" + rows("prepared,{0}\nsimple,{1}\n"))
    assert pgstatsim.compare(modes, by="protocol").comparisons[0].verdict == "slower"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (runs(OLD), "only one side"),
        ("clients | 1 | 8\nold | 5.5 | 7.5\nnew | 4.5 | 6.5\n", "metrics as rows"),
        ("     1  8\nold  5.5  7.5\nnew  4.5  6.5\n", "numbers as headings"),
        ("clients,metric,value\n8,tps,5\n8,latency,2\n", "line 2: it has its metrics as rows"),
        ("clients | 1 | 8\ntps | 100 | 700\n", "metrics as rows"),
        ("+--+--+\n| a | tps |\n| b | (excl) |\n+==+==+\n| x | 5 |\n", "reStructuredText"),
    ],
    ids=range(6),
)
def test_refusals(cli, save, text, cause):
    assert cause in cli("compare", save(text)).refusal


def test_a_flag_may_stand_between_the_sides(cli, save):
    files = save(runs(OLD), "a"), save(runs(NEW), "b")
    assert cli("compare", files[0], "--paired", files[1]).out.startswith("Slower")


def test_each_table_of_a_file_is_its_own_group(save):
    def tables(values):
        reads = each("| 8 | {} | 5{at} |\n", values)
        writes = each("| 8 | {} |\n", (value / 10 for value in values))
        return (
            f"## Reads\nThese were warm.\n\n| clients | TPS | CPU |\n|--|--|--|\n{reads}\n"
            f"## Writes\n\n| clients | TPS |\n|--|--|\n{writes}\n"
            "## Host\n\n| part | cores | memory |\n|--|--|--|\n| db | 8 | 32 |\n"
        )

    answer = pgstatsim.compare(save(tables(OLD), "a"), save(tables(NEW), "b"))
    assert [(d.group, len(d.base_values)) for d in answer.comparisons] == [
        ("Reads", 3),
        ("Writes", 3),
    ]
    assert "line 20" in answer.warnings[0]


@pytest.mark.parametrize(
    ("heading", "base", "candidate", "groups"),
    [
        ("Server CPU %", ("20", "40", "40"), ("20", "60", "60"), 1),
        ("CPU %", ("20", "40", "40"), ("20", "40", "40"), 1),
        ("busy", ("61%", "62%", "61%"), ("61%", "62%", "62%"), 1),
        ("RSS", ("310 MB", "320 MB", "310 MB"), ("330 MB", "340 MB", "330 MB"), 1),
        ("fan_rpm", ("1210", "1230", "1210"), ("1230", "1270", "1270"), 1),
        ("cpu", ("2", "4", "4"), ("2", "4", "4"), 2),
        ("threads", ("1", "2", "4"), ("1", "2", "8"), 2),
    ],
)
def test_only_a_setting_splits_the_groups(save, heading, base, candidate, groups):
    files = [
        save(
            f"clients,tps,{heading}\n"
            + "".join(f"8,{v},{c}\n" for v, c in zip(*side, strict=True)),
            name,
        )
        for name, side in (("a", (OLD, base)), ("b", (NEW, candidate)))
    ]
    assert len(pgstatsim.compare(*files).comparisons) == groups
