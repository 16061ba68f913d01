"""The readers against what a real psql prints."""

import pytest

from pgstatsim.readers.exports.export import read_export
from pgstatsim.readers.exports.info import read_info
from real_postgres import throwaway_server

FORMS = {
    "csv": r"\pset format csv",
    "unaligned": r"\pset format unaligned",
    "tabs": r"\pset format unaligned \pset fieldsep '\t'",
    "aligned": r"\pset format aligned",
    "framed": r"\pset format aligned \pset border 2",
    "unicode": r"\pset format aligned \pset linestyle unicode \pset border 2",
    "expanded": r"\pset format aligned \x on",
    "expanded-framed": r"\pset format aligned \x on \pset border 2 \pset linestyle unicode",
}
WORKLOAD = """
CREATE TABLE t (a text, "漢字" int);
SELECT pg_stat_statements_reset();
SELECT a || 'x', "漢字" | 1 +
    2,

  a||a
FROM t;
DO $$ BEGIN PERFORM a FROM t; END $$;
"""
# Frozen copies, because looking at the view changes it.
SNAPSHOT = """
CREATE TABLE entries AS SELECT * FROM pg_stat_statements;
CREATE TABLE info AS SELECT *, now() FROM pg_stat_statements_info;
"""
FACTS = """
SELECT calls, total_exec_time, octet_length(query), query ~ '^DO', query ~ '[$][0-9]', toplevel
FROM entries
"""


@pytest.fixture(scope="module")
def server():
    with throwaway_server({"pg_stat_statements.track": "all"}) as server:
        server.sql(WORKLOAD)
        assert "processed: 7/7" in server.pgbench("SELECT count(*) FROM t", "--transactions=7")
        server.sql(SNAPSHOT)
        yield server
    assert not server.data_dir.exists()


@pytest.fixture(params=FORMS)
def save(request, server, tmp_path):
    def save(query):
        path = tmp_path / request.param
        output = server.sql(f"\\t off\n{FORMS[request.param]}\n{query};")
        path.write_text(output + "\n", encoding="utf-8")
        return path

    return save


@pytest.mark.parametrize(
    "columns",
    ["*", "query, toplevel, calls, total_exec_time", "calls, total_exec_time, toplevel, query"],
)
def test_the_view_reads_as_the_server_has_it(server, save, columns):
    export = read_export(save(f"SELECT {columns} FROM entries"))
    expected = [
        (int(calls), float(time_ms), int(length), *(flag == "t" for flag in flags))
        for calls, time_ms, length, *flags in (
            line.split("|") for line in server.sql(FACTS).splitlines()
        )
    ]
    numbers = (export.calls, export.total_time_ms, export.text_bytes)
    have_constants = (one.constants > 0 for one in export.statements)
    kinds = (map(bool, export.statements.are_utilities), have_constants, export.is_toplevel)
    assert list(zip(*numbers, *kinds, strict=True)) == expected
    assert (export.entries, export.total_calls, export.warnings) == (5, 11, ())


def test_the_info_view_reads_as_the_server_has_it(server, save):
    info = read_info(save("TABLE info"))
    window_s = float(server.sql("SELECT extract(epoch FROM now - stats_reset) FROM info"))
    assert (info.deallocs, info.window_s) == (0, pytest.approx(window_s, abs=1e-6))
