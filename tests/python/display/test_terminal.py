from pgstatsim.display.document import Document, Table
from pgstatsim.display.terminal import as_text


def lines_of(table):
    return as_text(Document([[table]])).splitlines()


def test_cells_are_aligned_and_shown_as_they_are():
    rows = [("Cause", "us"), ("  hits", "1.50"), ("007", "1,200")]
    assert lines_of(Table(rows)) == ["Cause      us", "  hits   1.50", "007     1,200"]


def test_sentences_wrap_and_leave_the_figures_on_their_first_line():
    first, second = lines_of(Table([(" ".join(["word"] * 21), "restart", "+9%")], 2, wraps=True))
    assert first == " ".join(["word"] * 17) + "  restart  +9%"
    assert second == "   word word word word"
