"""What psql prints around a result: prompts, echoed SQL, footers and errors."""

from __future__ import annotations

import re

_PROMPT = r"[\w.@:/\[\]-]+(?: [\w.@:/\[\]-]+)?=[*!]?[#>](?:\s|$)"
_SHELL_PROMPT = r"(?:\[?[\w.-]+@[\w.-]+[: ][^\s$#]*)?\$(?: |$)"
_ROW_COUNT = re.compile(r"\s*(?:\((\d{1,18}) [^\W\d]+\)|COPY (\d{1,18}))\s*$")
_CHATTER = re.compile(rf"\s*(?:{_PROMPT}|{_SHELL_PROMPT}|```|(?:Time|Temps|Zeit|Duración)\s?: \d)")
_SQL = re.compile(rf"\s*(?:{_PROMPT}|(?:select|with|\\?copy)(?:\s|$))", re.IGNORECASE)
_ERROR = re.compile(r"\s*(?:psql:\S* )?(?:ERROR|FATAL|ERREUR|FEHLER)\s?: |psql: (?:error|could)")
_MISSING_COLUMN = re.compile(r'column "?([\w.]{0,99}(?:time|toplevel|queryid))"? does not exist')
# The server's own words are not repeated, because they can quote a query.
_CAUSES = {
    "shared_preload_libraries": "pg_stat_statements is not in shared_preload_libraries",
    'pg_stat_statements_info" does not exist': "the info view needs PostgreSQL 14 or later",
    'pg_stat_statements" does not exist': "the database lacks CREATE EXTENSION pg_stat_statements",
    "permission denied": "permission was denied",
    "authentication": "authentication failed",
    "connect": "the connection failed",
    "syntax error": "the SQL has a syntax error",
}


def stated_row_count(line: str) -> int | None:
    """The number in a footer such as "(4 rows)", in any language."""
    match = _ROW_COUNT.match(line)
    return int(match[1] or match[2]) if match else None


def follows_a_result(line: str) -> bool:
    """Whether the line is one that comes after the last row: a footer, a timing or a prompt."""
    return bool(_ROW_COUNT.match(line) or _CHATTER.match(line) or _ERROR.match(line))


def starts_sql(line: str) -> bool:
    return bool(_SQL.match(line))


def describe_error(line: str) -> str | None:
    """Cause and remedy, if the line is an error message of psql or of the server."""
    if not _ERROR.match(line):
        return None
    if column := _MISSING_COLUMN.search(line):
        cause = f'column "{column[1]}" does not exist in that version; SELECT * works in all'
    else:
        cause = next((cause for words, cause in _CAUSES.items() if words in line), "see that line")
    return f"psql's error message was saved instead of the result ({cause}); fix that and rerun it"
