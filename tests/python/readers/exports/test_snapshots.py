"""What is left of two exports of one server."""

from pgstatsim.readers.exports.export import read_export
from pgstatsim.readers.exports.snapshots import subtract_export
from text_files import text_file


def between(earlier, later):
    exports = (read_export(text_file(text)) for text in (later, earlier))
    return subtract_export(*exports, ("later", "earlier"))


def test_two_roles_that_share_a_query_id_are_each_subtracted_once():
    heading = "queryid,calls,total_exec_time\n"
    difference = between(
        f"{heading}7,1000,500\n8,50,25\n7,10,5\n", f"{heading}7,20,10\n7,1100,550\n8,50,25\n"
    )
    assert list(difference.export.calls) == [10, 100, 0]
    assert list(difference.export.total_time_ms) == [5, 50, 0]
    assert (difference.kept_entries, difference.least_deallocs) == (2, 0)


def test_a_column_that_the_earlier_one_lacks_follows_the_calls():
    difference = between(
        "queryid,calls\n7,100\n8,50\n9,0\n",
        "queryid,calls,total_exec_time\n7,400,80\n8,50,9000\n9,0,0\n",
    )
    assert list(difference.export.total_time_ms) == [60, 0, 0]
