"""The core's quick way through plain rows, against Python's csv module and float."""

import csv
import io
from array import array

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pgstatsim._core import TableRows
from pgstatsim.errors import InputError
from pgstatsim.readers.exports.export import read_export

seeded = settings(max_examples=500, derandomize=True, deadline=None)
cells = st.text('a1 é,;"\n', max_size=6)


def rows_of(table, width):
    return [list(row) for row in zip(*map(table.column, range(width)), strict=True)]


@seeded
@given(st.lists(st.tuples(cells.map(str.lstrip), st.integers(0).map(str), cells.map(str.lstrip))))
def test_all_that_csv_writes_is_taken_with_its_line(rows):
    text = io.StringIO()
    first_lines = []
    for row in rows:
        first_lines.append(7 + text.getvalue().count("\n"))
        csv.writer(text, lineterminator="\n").writerow(row)
    lines = io.StringIO(text.getvalue()).readlines()
    table = TableRows(3)
    assert table.append_plain(lines, 7, ",", 1) == len(lines)
    assert (rows_of(table, 3), table.lines()) == ([list(row) for row in rows], first_lines)


@seeded
@given(st.lists(st.sampled_from(["1,", '"', '""', ",", "a", " ", "\n", "\n1,"]), max_size=12))
def test_what_is_taken_of_any_text_is_what_csv_reads(pieces):
    lines = io.StringIO("1," + "".join(pieces)).readlines()
    table = TableRows(2)
    taken = table.append_plain(lines, 1, ",", 0)
    assert rows_of(table, 2) == list(csv.reader(lines[:taken], skipinitialspace=True, strict=True))


def numbers_of(*column, are_whole=False):
    table = TableRows(1)
    for cell in column:
        table.append(1, [cell])
    found = table.plain_numbers(0, are_whole)
    return found and list(array("d", found[0]))


@seeded
@given(st.floats(0, 9e18))
def test_a_number_is_read_to_its_last_digit(number):
    assert numbers_of(repr(abs(number)), "0.5") in ([number, 0.5], None if number < 1e-307 else [])


@pytest.mark.parametrize(
    "cell", ["", "-1", "1.234", "1,5", "nan", "inf", "1e19", "1 ms", "0x1", " 1"]
)
def test_any_other_number_is_left_to_the_careful_reader(cell):
    assert numbers_of(cell, "7") is None


def test_a_point_beyond_doubt_decides_the_others():
    assert numbers_of("1.234", "0.125") == [1.234, 0.125]
    assert numbers_of("1.5", are_whole=True) is None


def test_a_bad_cell_far_into_a_file_is_named_by_its_line(tmp_path):
    rows = [f'"SELECT c{row},\n d",{"many" if row == 60_000 else 1}\n' for row in range(70_000)]
    (tmp_path / "view.csv").write_text("query,calls\n" + "".join(rows))
    with pytest.raises(InputError, match="line 120002, column calls"):
        read_export(tmp_path / "view.csv")
