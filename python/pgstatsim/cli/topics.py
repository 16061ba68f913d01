"""The topics under which --help and the reference page list the parameters of a scenario."""

from __future__ import annotations

from pgstatsim import _core
from pgstatsim.cli.help_page import Topic

_MONITORING = Topic("monitoring", "Other monitoring: timing, logging and extensions")
_OTHER_STATISTICS = Topic("statistics", "WAL and other statistics")

# A feature's parameters that are not named here go to one of the two topics above.
_NAMES = {
    Topic("server", "The server and its clients"): (
        "machine cores clients client_host pg_version protocol pipeline clock_read_ns settings"
    ),
    Topic("settings", "The settings of pg_stat_statements"): (
        "max track track_planning track_utility preload compute_query_id"
    ),
    Topic("load", "The load, and what you have measured"): (
        "rate load_factor observed_cpu_pct observed_deallocs_per_s observed_tps baseline_tps "
        "observed_waiting_pct observed_cpu_ms observed_commits_per_s baseline_elapsed_s anchor"
    ),
    Topic("symptoms", "Symptoms that you have seen"): (
        "observed_lwlock_pct observed_spin_delay_pct observed_statement_ms observed_scrape_ms "
        "observed_temp_bytes observed_text_file_bytes observed_entries table_full flooded_by "
        "flood_pct"
    ),
    Topic("exports", "A workload from an export of the view"): (
        "workload info export_max export_version earlier_workload earlier_info recent_workload "
        "recent_info snapshot_interval_s rewritten"
    ),
    Topic("workload", "A workload that you describe"): (
        "distinct_ratio distinct_pool shapes zipf text_bytes columns joins list_length "
        "aggregated_rows nested_statements own_statements no_constants wait_ms scale plan"
    ),
    Topic("scrapes", "Agents that read or reset the view"): (
        "scrape_interval_s scrape_agents showtext work_mem_kb reset_interval_s"
    ),
    _MONITORING: "",
    _OTHER_STATISTICS: "",
    Topic("designs", "Proposed changes to pg_stat_statements"): (
        "design text_storage sample_rate lock_partitions counter_flush_interval_ms text_limit_bytes"
    ),
    Topic("method", "How the prediction is made"): "against model seed statements",
}


def parameters_by_topic() -> dict[Topic, list[_core.Parameter]]:
    left = {parameter.name: parameter for parameter in _core.all_parameters()}
    topics = {topic: list(map(left.pop, names.split())) for topic, names in _NAMES.items()}
    for feature in _core.all_features():
        # The other monitoring is what a server's settings can turn on.
        is_monitoring = feature.is_advisable and any(one.setting for one in feature.parameters)
        own = [left.pop(one.name) for one in feature.parameters if one.name in left]
        topics[_MONITORING if is_monitoring else _OTHER_STATISTICS] += own
    assert not left, f"no topic has {', '.join(left)}"
    return topics


def refused_by_advice() -> set[str]:
    others = (feature for feature in _core.all_features() if not feature.is_advisable)
    return {"against", "statements", *(one.name for other in others for one in other.parameters)}
