import pytest

import pgstatsim

LONG_TEXTS = pgstatsim.Scenario(machine="lab-zen4", text_bytes=20_000, scrape_interval_s=5)


@pytest.mark.parametrize("model", ["sim", "analytic"])
def test_hits_pass_a_reader_and_misses_wait(model):
    hits = pgstatsim.predict(LONG_TEXTS, shapes=4000, model=model)
    misses = pgstatsim.predict(LONG_TEXTS, distinct_ratio=0.01, model=model)
    assert (hits.scrape_stall_ms, hits.rare_query_seen_pct) == (0, 100)
    assert 0.5 * misses.scrape_ms < misses.scrape_stall_ms < misses.scrape_ms
    # Everybody soon misses, so the server stands still for about the stall.
    stalled_pct = 100 * misses.scrape_stall_ms / 5000
    assert misses.loss_points["readers"] == pytest.approx(stalled_pct, rel=0.3)


def test_a_stall_shows_in_the_tail_at_a_fixed_rate():
    quiet, scraped = (
        pgstatsim.predict(LONG_TEXTS, distinct_ratio=0.05, rate=300, showtext=showtext)
        for showtext in (False, True)
    )
    assert quiet.latency_p99_ms < 20
    assert 0.5 * scraped.scrape_stall_ms < scraped.latency_p99_ms < 1.1 * scraped.scrape_stall_ms


def test_temporary_files_and_memory():
    spilling = pgstatsim.predict(LONG_TEXTS, scrape_agents=2, model="analytic")
    assert spilling.scrape_temp_bytes_per_day == pytest.approx(20e6 * 2 * 86_400 / 5, rel=0.03)
    roomy = pgstatsim.predict(LONG_TEXTS, work_mem_kb=30_000, model="analytic")
    assert roomy.scrape_temp_bytes_per_day == 0
    assert roomy.scrape_memory_bytes == pytest.approx(2 * 20e6, rel=0.03)


def test_one_offs_alone_live_until_the_table_has_turned_over():
    answer = pgstatsim.predict(distinct_ratio=1, rate=1000, scrape_interval_s=60, model="analytic")
    assert answer.rare_query_life_s == pytest.approx(4875 / 1000, rel=0.02)
    assert answer.rare_query_seen_pct == pytest.approx(100 * 4.875 / 60, rel=0.02)
