import pytest

from pgstatsim.errors import InputError
from pgstatsim.readers.exports.info import Info, read_info
from text_files import text_file

HEADING = "dealloc,stats_reset,now\n"


def read(content):
    return read_info(text_file(content, "info"))


@pytest.mark.parametrize(
    ("reset", "now", "window_s"),
    [
        ("2025-03-01 10:00:00.25+00", "2025-03-01 10:00:30+00", 29.75),
        ("2025-03-30 01:00:00+01", "2025-03-30 04:00:00+02", 7200),
        ("2025-03-01T10:00:00Z", "2025-03-01 07:00:00.000 -0330", 1800),
        ("Sat Mar 01 10:00:00 2025 CET", "Sun Mar 02 10:00:00 2025 CET", 86_400),
        ("01.03.2025 10:00", "02.03.2025 10:00", 86_400),
        ("3/1/2025 11:00 AM", "3/1/2025 1:00 PM", 7200),
        ("03/12/2025 10:00:00 EDT", "03/13/2025 10:00:00 EDT", 86_400),
        ("03/04/2025 10:00:00", "04/13/2025 10:00:00", 40 * 86_400),
        ("13/03/2025 10:00:00", "04/04/2025 10:00:00", 22 * 86_400),
        ("2025-03-01 10:00:00", "2025-04-01 10:00:00", 31 * 86_400),
        ("2025-03-30 01:00 UTC+01", "2025-03-30 04:00 UTC+02", 7200),
        ("2025-03-01 10:00:00+05", "2025-03-01 11:00:00", 3600),
        ("", "2025-03-01 10:00:00+00", None),
        ("2025-03-01 10:00:00+00", "", None),
    ],
)
def test_the_window_runs_from_the_reset_to_now(reset, now, window_s):
    assert read(f"{HEADING}12,{reset},{now}\n") == Info(12, window_s)


def test_without_a_time_of_capture_there_is_no_window():
    content = " n\n---\n 5\n(1 row)\n\n dealloc | stats_reset\n---------+---\n 7 | 2025-03-01\n"
    assert read(content) == Info(7, None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("query,calls\nBEGIN,1\n", "not an export of pg_stat_statements_info"),
        ('ERROR:  relation "pg_stat_statements_info" does not exist\n', "PostgreSQL 14"),
        ("dealloc\n", "has none"),
        ("dealloc\n-1\n", "column dealloc: found -1"),
        (HEADING + "1,2025-03-02 10:00:00+00,2025-03-01 10:00:00+00\n", "not earlier"),
        (HEADING + "1,01/02/2025 10:00:00,01/03/2025 10:00:00\n", "day or the month first"),
        (HEADING + "1,01.03.2025 10:00 CET,01.04.2025 10:00 CEST\n", "different time zones"),
        (HEADING + "1,Mar 1 10:00,Mar 2 10:00\n", "no known style"),
        (HEADING + "1,2025-03-01 10:00 IST,2025-03-01 12:00 UTC\n", "different time zones"),
        (HEADING + "1,26:40.8,27:10.9\n", "not a date"),
    ],
)
def test_refusals(content, message):
    with pytest.raises(InputError, match=f"^info.*{message}"):
        read(content)
