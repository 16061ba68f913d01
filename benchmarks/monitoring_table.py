"""Prints the table of docs/monitoring.md: what each feature costs on its own."""

import pgstatsim

CORES = (2, 32, 192)
SLOW_CLOCK_NS = 1000
STATEMENTS = {
    "Point select": {"blocks_read": 1},
    "Aggregate": {"aggregated_rows": 1000, "blocks_read": 10},
}
EXPLAIN = {"auto_explain_log_min_duration": "1s"}
ANALYZE = {**EXPLAIN, "auto_explain_log_analyze": True}
DURATIONS = {"log_min_duration_statement": 0}
WITH_MODULE = {"preload": True, "against": {"pg_stat_kcache": False}}
FEATURES = {
    "pg_stat_statements": {"preload": True},
    "`track_io_timing`": {"track_io_timing": True},
    "auto_explain, threshold not reached": EXPLAIN,
    "auto_explain, `log_analyze`": ANALYZE,
    "The same without `log_timing`": {**ANALYZE, "auto_explain_log_timing": False},
    "The same with timing and `sample_rate` 0.1": {**ANALYZE, "auto_explain_sample_rate": 0.1},
    "auto_explain, every plan logged": {"auto_explain_log_min_duration": 0},
    "`log_statement` all": {"log_statement": "all"},
    "Every duration logged": DURATIONS,
    "The same through the collector": {**DURATIONS, "logging_collector": True},
    "1% of the durations logged": {"log_min_duration_sample": 0, "log_statement_sample_rate": 0.01},
    "pg_stat_kcache 2.2.3": {**WITH_MODULE, "pg_stat_kcache_version": "2.2.3"},
    "pg_stat_kcache 2.2.2": {**WITH_MODULE, "pg_stat_kcache_version": "2.2.2"},
    "pg_qualstats": {"pg_qualstats": True},
    "pg_wait_sampling": {"pg_wait_sampling": True},
    "pg_stat_monitor (not checked)": {"pg_stat_monitor": True},
}


def losses_pct(feature):
    """For each statement and number of cores, with the machine's clock and with a slow one."""
    server = {"machine": "c7i.48xlarge", "protocol": "prepared", "preload": False, **feature}
    return [
        [
            pgstatsim.predict(
                **server, **statement, cores=cores, clock_read_ns=clock_ns, progress=False
            ).loss_pct
            for clock_ns in (None, SLOW_CLOCK_NS)
        ]
        for statement in STATEMENTS.values()
        for cores in CORES
    ]


def main():
    headings = [f"{statement}, {cores} vCPUs" for statement in STATEMENTS for cores in CORES]
    print(f"| Feature | {' | '.join(headings)} |\n|{'---|' * (1 + len(headings))}")
    for label, feature in FEATURES.items():
        cells = (" / ".join(f"{max(loss, 0):.0f}" for loss in pair) for pair in losses_pct(feature))
        print(f"| {label} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
