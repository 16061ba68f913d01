// A line for each feature: the namespace of its `record()`. Their steps run in this order.
PGSTATSIM_FEATURE(query_id)
PGSTATSIM_FEATURE(pgss)
PGSTATSIM_FEATURE(stored_plans)
PGSTATSIM_FEATURE(cumulative_statistics)
PGSTATSIM_FEATURE(custom_feature)
PGSTATSIM_FEATURE(logical_wal)
PGSTATSIM_FEATURE(commit_path)
PGSTATSIM_FEATURE(track_functions)
