"""What an export cannot show is called unknown, and what it shows of other versions is used."""

import pytest

import pgstatsim
from exports import flooded, recurring, write_export, write_info

QUICK = {"machine": "lab-zen4", "model": "analytic"}


@pytest.fixture
def calm(tmp_path):
    view = write_export(tmp_path / "view.csv", [*recurring(300, 5000), ("VACUUM", 1)])
    return {"workload": view, "info": write_info(tmp_path / "info.csv", 0), **QUICK}


def test_nested_statements_are_unknown_from_an_export_under_top(calm):
    answer = pgstatsim.predict(**calm, track="all", against="track=top")
    assert "nested statements" in answer.unknown
    assert answer.loss_pct_high > 5
    assert "is unknown" in str(answer).splitlines()[0]
    assert any("track = all for a while" in warning for warning in answer.warnings)


def test_they_are_known_once_they_are_given(calm):
    answer = pgstatsim.predict(**calm, track="all", against="track=top", nested_statements=5)
    assert answer.unknown is None
    assert answer.loss_pct_low > 0


def test_an_unknown_loss_is_stored_as_unknown(calm, tmp_path):
    answer = pgstatsim.predict(**calm, track="all")
    answer.save(tmp_path / "answer.json")
    assert pgstatsim.load(tmp_path / "answer.json").unknown == answer.unknown is not None


def test_a_full_table_without_its_info_view_may_evict_at_any_rate(tmp_path):
    server = {**flooded(tmp_path), **QUICK}
    told, untold = pgstatsim.predict(**server), pgstatsim.predict(**{**server, "info": None})
    assert (told.unknown, "evicts" in untold.unknown) == (None, True)
    assert untold.loss_pct < told.loss_pct < untold.loss_pct_high


@pytest.mark.parametrize(
    ("text", "first_version"),
    [
        ("/* {} */ COMMIT", 16),
        ("SAVEPOINT s{}", 17),
        ("CALL p({})", 17),
        ("SET app.request = '{}'", 18),
        ("SELECT a FROM tenant{}.t", 18),
        ("DO 'BEGIN PERFORM {}; END'", None),
    ],
)
def test_an_upgrade_ends_the_misses_from_the_version_that_merges(tmp_path, text, first_version):
    server = {**flooded(tmp_path, text), **QUICK, "export_version": 15}
    for version in range(15, 20):
        is_merged = first_version is not None and version >= first_version
        answer = pgstatsim.predict(**server, pg_version=version)
        assert answer.miss_ratio == pytest.approx(0 if is_merged else 0.1, abs=0.01), version
        inference = pgstatsim.advise(**server, pg_version=version).inference
        assert (inference.endless_pct_high < 1) == is_merged, version


def test_an_export_of_unknown_version_is_taken_as_it_is_and_says_so(tmp_path):
    answer = pgstatsim.predict(**flooded(tmp_path, "SAVEPOINT s{}"), **QUICK, pg_version=18)
    assert answer.miss_ratio == pytest.approx(0.1, abs=0.01)
    assert any("give export_version" in warning for warning in answer.warnings)


def test_texts_that_are_not_sql_get_a_warning(tmp_path):
    rows = [(f"SELECT\u00a0c{at}\u00a0FROM\u00a0t", 100) for at in range(9)]
    for extra, is_named in ((rows, True), (rows[:1], False)):
        view = write_export(tmp_path / "view.csv", [*recurring(30, 100), *extra])
        assert any("not SQL" in warning for warning in pgstatsim.read(view).warnings) == is_named


def test_what_a_later_version_has_merged_cannot_be_taken_apart(tmp_path):
    rows = [*recurring(300, 5000), ("SAVEPOINT $1", 500_000), ("VACUUM", 1)]
    server = {"workload": write_export(tmp_path / "view.csv", rows), **QUICK, "export_version": 17}
    older, same = (pgstatsim.predict(**server, pg_version=version) for version in (15, 17))
    assert (same.unknown, "keeps apart" in older.unknown) == (None, True)
    assert older.loss_pct_high > 2 * same.loss_pct_high


def test_version_19_is_marked_as_unchecked():
    on_18, on_19 = (pgstatsim.predict(**QUICK, pg_version=version) for version in (18, 19))
    assert (on_18.warnings, len(on_19.warnings)) == ((), 1)
    assert "19" in on_19.warnings[0]
