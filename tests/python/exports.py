"""Exports of the view for tests."""

import csv

from pgstatsim.readers.exports.statements import StatementReader

#: Those that changed which statements share a query id, in the order of a text's ids.
VERSIONS = (16, 17, 18, 19)


def described(query, *, question_marks=False):
    """An export's only row."""
    texts = StatementReader(question_marks=question_marks)
    texts.add([query], [""], [0], [])
    return texts.finish([len(query.encode())])


def write_export(path, rows, columns=("queryid", "query", "calls", "total_exec_time")):
    """Rows are a text and its calls."""
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream)
        writer.writerow(columns)
        for index, (query, calls) in enumerate(rows):
            writer.writerow((2**63 - 1 - index, query, calls, calls * 0.02))
    return path


def write_info(path, deallocs, seconds=600):
    now = f"2026-01-01 00:{seconds // 60:02}:{seconds % 60:02}+00"
    path.write_text(f"dealloc,stats_reset,now\n{deallocs},2026-01-01 00:00:00+00,{now}\n")
    return path


def recurring(count, calls):
    return [(f"SELECT c{index} FROM t WHERE id = $1", calls + index % 7) for index in range(count)]


def flooded(folder, text="DO $$ BEGIN PERFORM {}; END $$"):
    """A table of 1,000 in which a tenth of all statements are one-offs."""
    rows = [*recurring(200, 4500), *((text.format(index), 1) for index in range(780))]
    return {
        "workload": write_export(folder / "view.csv", rows),
        "info": write_info(folder / "info.csv", 2000, 60),
        "export_max": 1000,
    }
