import re

import wcwidth
from hypothesis import given, settings
from hypothesis import strategies as st

from pgstatsim.display.document import Code, Document, Table
from pgstatsim.display.terminal import as_text


def lines_of(table, width=None):
    return as_text(Document([[table]]), width).splitlines()


def test_cells_are_aligned_and_shown_as_they_are():
    rows = [("Cause", "us"), ("  hits", "1.50"), ("007", "1,200")]
    assert lines_of(Table(rows)) == ["Cause      us", "  hits   1.50", "007     1,200"]


def test_a_wide_character_takes_two_columns():
    assert lines_of(Table([("name", "n"), ("注文", "1")])) == ["name  n", "注文  1"]


def test_sentences_wrap_and_leave_the_figures_on_their_first_line():
    table = Table([(" ".join(["word"] * 15), "restart", "+9%")], 2, has_heading=False)
    assert lines_of(table, 63) == [
        " ".join(["word"] * 10) + "  restart  +9%",
        " ".join(["word"] * 5),
    ]
    assert len(lines_of(table)) == 1


def test_headings_wrap_before_a_table_is_split():
    rows = [("max", "capacity lost, %", "p99 latency, ms"), ("5000", "1.5", "0.25")]
    assert lines_of(Table(rows), 30) == [
        "      capacity          p99",
        "max    lost, %  latency, ms",
        "5000       1.5         0.25",
    ]


def test_each_part_of_a_split_table_names_its_rows():
    rows = [("server", "before", "after"), ("orders", "1,000,000,000,000", "2,000,000,000,000")]
    assert lines_of(Table(rows), 30) == [
        "server             before",
        "orders  1,000,000,000,000",
        "",
        "server              after",
        "orders  2,000,000,000,000",
    ]


WORDS = st.lists(st.text("abc注", min_size=1, max_size=40), min_size=1, max_size=9).map(" ".join)
FIGURES = st.integers(0, 10**9).map("{:,}".format)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(WORDS, WORDS, *[FIGURES] * 5), min_size=1, max_size=4), st.integers(40, 120)
)
def test_any_table_fits_and_keeps_its_figures_whole(rows, width):
    heading = ("server", "first step", *["loss of capacity"] * 5)
    lines = lines_of(Table([heading, *rows], text_columns=2), width)
    assert max(map(wcwidth.width, lines)) <= width
    shown = re.findall(r"\d[\d,]*", "\n".join(lines))
    assert sorted(shown) == sorted(figure for row in rows for figure in row[2:])


def test_lines_to_paste_are_never_broken():
    line = "ALTER SYSTEM SET pg_stat_statements.track_utility = 'off';"
    assert as_text(Document([[Code([line])]]), 40) == f"    {line}"
