"""From an export of an old server: the misses under other settings and on 18, against real ones."""

from contextlib import ExitStack

import pytest

import pgstatsim
from query_mixes import MIXES, SETUP, statements_of
from real_postgres import find_bindir_of_18, throwaway_server

MAX = 500
LARGER_MAX = 1500
EXPORTED_STATEMENTS = 20_000
MEASURED_STATEMENTS = 6000
FILLING_STATEMENTS_PER_ENTRY = 8


@pytest.fixture(scope="module")
def servers():
    """By version, which is None for the default one, and by max."""
    bindirs = {None: None, "18": find_bindir_of_18()}
    with ExitStack() as stack:
        running = {}
        for version, size in ((None, MAX), (None, LARGER_MAX), ("18", MAX)):
            if version and bindirs[version] is None:
                continue
            settings = {"pg_stat_statements.max": str(size), "max_prepared_transactions": "2"}
            running[version, size] = stack.enter_context(
                throwaway_server(settings, bindirs[version])
            )
            running[version, size].sql(SETUP)
        yield running


def send(server, mix, count, track_utility="on"):
    statements = statements_of(mix, count, seed=count)
    server.sql(f"SET pg_stat_statements.track_utility = {track_utility};" + ";\n".join(statements))
    # The view never shows SQL's PREPARE, so the miss ratio does not count it as a statement.
    return sum(not statement.startswith("PREPARE p") for statement in statements)


def insertions_of(server, size):
    return float(
        server.sql(
            f"SELECT dealloc * {size // 20} + (SELECT count(*) FROM pg_stat_statements(false)) "
            "FROM pg_stat_statements_info"
        )
    )


def real_miss_ratio(server, size, mix, track_utility):
    server.sql("SELECT pg_stat_statements_reset()")
    send(server, mix, FILLING_STATEMENTS_PER_ENTRY * size, track_utility)
    before = insertions_of(server, size)
    statements = send(server, mix, MEASURED_STATEMENTS, track_utility)
    return (insertions_of(server, size) - before) / statements


@pytest.fixture(scope="module", params=MIXES)
def exported(request, servers, tmp_path_factory):
    """The mix, and the parameters that describe its export."""
    server, folder = servers[None, MAX], tmp_path_factory.mktemp(request.param)
    if int(server.major_version) > 15:
        pytest.skip("the default server already merges some of these families")
    server.sql("SELECT pg_stat_statements_reset()")
    send(server, request.param, EXPORTED_STATEMENTS)
    files = {"workload": folder / "view.csv", "info": folder / "info.csv"}
    for name, view in (("workload", "pg_stat_statements"), ("info", "pg_stat_statements_info")):
        files[name].write_text(server.sql(f"COPY (TABLE {view}) TO STDOUT CSV HEADER"))
    return request.param, {**files, "export_max": MAX, "cores": 2, "model": "analytic"}


def test_the_family_is_found(exported):
    mix, given = exported
    advice = pgstatsim.advise(**given)
    assert advice.families[0].name == MIXES[mix][0]
    assert advice.families[0].miss_pct > 90


@pytest.mark.parametrize(
    ("version", "size", "track_utility"),
    [(None, MAX, "off"), (None, LARGER_MAX, "on"), ("18", MAX, "on"), ("18", MAX, "off")],
)
def test_the_miss_ratio(servers, exported, version, size, track_utility):
    mix, given = exported
    if (version, size) not in servers:
        pytest.skip("there is no PostgreSQL 18; name its folder in PGSTATSIM_TEST_BINDIR_18")
    predicted = pgstatsim.predict(
        **given, pg_version=version, max=size, track_utility=track_utility
    ).miss_ratio
    real = real_miss_ratio(servers[version, size], size, mix, track_utility)
    assert predicted == pytest.approx(real, rel=0.1, abs=0.02)
