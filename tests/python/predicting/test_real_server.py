"""The table and the text file against those of a real PostgreSQL."""

import threading
from contextlib import contextmanager, suppress

import pytest

import pgstatsim
from real_postgres import throwaway_server

MAX = 1000
COLUMNS = 100
STATEMENTS = 60_000


@pytest.fixture(scope="module")
def server():
    with throwaway_server({"pg_stat_statements.max": str(MAX)}) as running:
        columns = ", ".join(f"c{index} int" for index in range(COLUMNS))
        running.sql(f"CREATE TABLE wide (id int PRIMARY KEY, {columns})")
        yield running


def script(shapes, distinct_ratio, padding_bytes):
    """Each choice of four columns is a query of its own. The first `shapes` of them recur."""
    return f"""
        \\set recurs random(0, 999999) >= {round(distinct_ratio * 1_000_000)}
        \\set key case when :recurs then random(0, {shapes - 1}) else random({shapes}, 99999999) end
        \\set a :key % 100
        \\set b :key / 100 % 100
        \\set c :key / 10000 % 100
        \\set d :key / 1000000
        SELECT c:a , c:b , c:c , c:d /*{"x" * padding_bytes}*/ FROM wide WHERE id = 1;
    """


@contextmanager
def sizes_of(path):
    sizes = []
    done = threading.Event()

    def poll():
        while not done.wait(0.001):
            with suppress(FileNotFoundError):
                sizes.append(path.stat().st_size)

    thread = threading.Thread(target=poll)
    thread.start()
    try:
        yield sizes
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize(
    ("shapes", "distinct_ratio", "padding_bytes"), [(2000, 0, 0), (600, 0.4, 900)]
)
def test_deallocs_and_text_file_match_the_server(server, shapes, distinct_ratio, padding_bytes):
    server.sql("SELECT pg_stat_statements_reset()")
    with sizes_of(server.data_dir / "pg_stat_tmp" / "pgss_query_texts.stat") as sizes:
        server.pgbench(
            script(shapes, distinct_ratio, padding_bytes), f"-t{STATEMENTS}", "--random-seed=1"
        )
    deallocs = int(server.sql("SELECT dealloc FROM pg_stat_statements_info"))
    text_bytes = server.sql("SELECT round(avg(octet_length(query))) FROM pg_stat_statements")

    predicted = pgstatsim.predict(
        machine="lab-zen4",
        pg_version=server.major_version,
        clients=1,
        max=MAX,
        shapes=shapes,
        distinct_ratio=distinct_ratio,
        text_bytes=text_bytes,
        statements=STATEMENTS,
    )
    assert deallocs > 400
    assert predicted.deallocs == pytest.approx(deallocs, rel=0.03)
    assert predicted.text_file_peak_bytes == pytest.approx(max(sizes), rel=0.05)


def test_an_export_with_its_info_view_gives_the_servers_miss_ratio(server, tmp_path):
    server.sql("SELECT pg_stat_statements_reset()")
    server.pgbench(script(300, 0.2, 0), f"-t{STATEMENTS}", "--random-seed=2")
    for name, view in (("export", "pg_stat_statements"), ("info", "pg_stat_statements_info")):
        saved = server.sql(f"COPY (SELECT * FROM {view}) TO STDOUT WITH (FORMAT csv, HEADER)")
        (tmp_path / f"{name}.csv").write_text(saved + "\n")

    predicted = pgstatsim.predict(workload=tmp_path / "export.csv", info=tmp_path / "info.csv")
    assert predicted.entries == MAX
    assert predicted.miss_ratio == pytest.approx(0.2, rel=0.1)

    without_info = pgstatsim.predict(workload=tmp_path / "export.csv")
    assert any("evictions are unknown" in warning for warning in without_info.warnings)
