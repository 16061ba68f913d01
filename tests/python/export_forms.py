"""Writes the same rows in every form in which an export is read."""

import csv
import html
import io
import json

from tabulate import tabulate

COLUMNS = ("userid", "dbid", "toplevel", "queryid", "query", "calls", "total_exec_time", "rows")
TEXT, CALLS, TIME = (COLUMNS.index(name) for name in ("query", "calls", "total_exec_time"))


def delimited(rows, separator=",", columns=COLUMNS, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(
        [columns, *rows]
    )
    return text.getvalue()


def changed(rows, **changes):
    """Each change is a function of a cell."""
    by_index = {COLUMNS.index(name): change for name, change in changes.items()}
    return [[by_index.get(at, lambda x: x)(cell) for at, cell in enumerate(row)] for row in rows]


def aligned(rows, columns=COLUMNS):
    """As psql has it, with a + where a text goes on in the next line."""
    lines = []
    for row in rows:
        pieces = row[TEXT].split("\n")
        for at, piece in enumerate(pieces):
            cells = list(map(str, row)) if at == 0 else [""] * len(row)
            cells[TEXT] = piece
            lines.append((cells, "+" if at < len(pieces) - 1 else " "))
    widths = [max(map(len, cells)) for cells in zip(columns, *(c for c, _ in lines), strict=True)]

    def printed(cells, mark):
        return "|".join(
            f" {cell:<{width}}{mark}" if at == TEXT else f" {cell:>{width}} "
            for at, (cell, width) in enumerate(zip(cells, widths, strict=True))
        )

    rule = "+".join("-" * (width + 2) for width in widths)
    body = (printed(*line) for line in lines)
    return "\n".join([printed(columns, " "), rule, *body, f"({len(rows)} rows)\n\n"])


def expanded(rows):
    return "".join(
        f"-[ RECORD {number} ]---+---\n"
        + "".join(
            f"{name:<15} | {cell}".replace("\n", f"+\n{'':<15} | ") + "\n"
            for name, cell in zip(COLUMNS, row, strict=True)
        )
        for number, row in enumerate(rows, start=1)
    )


def unaligned(rows):
    return "".join("|".join(map(str, row)) + "\n" for row in (COLUMNS, *rows))


def markdown(rows, text):
    cells = changed(rows, query=text, calls="**{:,}**".format, total_exec_time="{} ms".format)
    lines = (COLUMNS, [":-"] * len(COLUMNS), *cells)
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def framed(rows):
    cells = changed(rows, query=lambda text: text.replace("\n", " "))
    return tabulate(cells, COLUMNS, "psql", disable_numparse=True) + "\n"


def records(rows):
    return [dict(zip(COLUMNS, row, strict=True)) for row in rows]


def interval(ms):
    minutes, rest_ms = divmod(ms, 60_000)
    return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{rest_ms / 1000:09.6f}"


def heroku(rows):
    names = ["ncalls" if name == "calls" else name for name in COLUMNS]
    return aligned(changed(rows, calls="{:,}".format, total_exec_time=interval), names)


def earlier(rows):
    return changed(rows, calls=lambda calls: calls // 2, total_exec_time=lambda ms: ms / 2)


def with_moments(rows):
    stamped = [(*row, "2026-03-01 10:05") for row in rows]
    stamped += [(*row, "2026-03-01 10:00") for row in earlier(rows)]
    return delimited(sorted(stamped, key=lambda row: row[3]), columns=(*COLUMNS, "snapshot_time"))


def figures_apart(rows):
    return [
        {"query": record.pop("query"), "queryid": record.pop("queryid"), "stats": record}
        for record in records(rows)
    ]


FORMS = {
    "csv": delimited,
    "quoted csv": lambda rows: delimited(rows, quoting=csv.QUOTE_ALL),
    "tabs": lambda rows: delimited(rows, "\t"),
    "spreadsheet": lambda rows: delimited(
        changed(rows, total_exec_time=lambda ms: f"{ms:.4f}".replace(".", ",")), ";"
    ),
    "aligned": aligned,
    "framed": framed,
    "expanded": expanded,
    "unaligned": unaligned,
    "markdown with code": lambda rows: markdown(
        rows, lambda text: "`{}`".format(text.replace("\n", " ").replace("|", r"\|"))
    ),
    "markdown with html": lambda rows: markdown(
        rows, lambda text: html.escape(text).replace("\n", "<br>").replace("|", "&#124;")
    ),
    "heroku": heroku,
    "json list": lambda rows: json.dumps(records(rows), indent=1),
    "json lines": lambda rows: "".join(f"{json.dumps(one)}\n" for one in records(rows)),
    "json in a wrapper with totals": lambda rows: json.dumps(
        {"summary": {"calls": 1}, "calls": 1, "result": {"rows": records(rows)}}
    ),
    "json with details": lambda rows: json.dumps(
        [{"hint": {"calls": 1}, **one, "hours": [{"calls": 1}] * 2} for one in records(rows)]
    ),
    "json with the figures apart": lambda rows: json.dumps(figures_apart(rows)),
    "two pages": lambda rows: aligned(rows[:3]) + aligned(rows[3:]),
    "two lists that overlap": lambda rows: delimited(rows[:4]) + delimited(rows[2:]),
    "appended rows": lambda rows: delimited([*earlier(earlier(rows)), *earlier(rows), *rows]),
    "appended files": lambda rows: f"{delimited(earlier(rows))}Sun Mar 1 10:05\n{delimited(rows)}",
    "appended json": lambda rows: (
        f"{json.dumps(records(earlier(rows)))}\n{json.dumps(records(rows))}"
    ),
    "watch": lambda rows: "".join(
        f"Sun 01 Mar 2026 10:00:00 (every 60s)\n\n{aligned(one)}" for one in (earlier(rows), rows)
    ),
    "history table": with_moments,
}
