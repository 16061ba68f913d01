#pragma once

#include <array>

#include "base/parameter.h"

/// The parameters that belong to no feature. A feature declares its own beside its model.
namespace pgstatsim::parameters {

using enum Parameter::Kind;

inline constexpr Parameter kMachine{.name = "machine",
                                    .kind = kName,
                                    .default_value = "c7i.4xlarge",
                                    .help =
                                        "A cloud's instance type, a shipped profile, a profile "
                                        "file, or a file with the output of lscpu."};
inline constexpr Parameter kCores{
    .name = "cores",
    .kind = kInteger,
    .unit = "vCPUs",
    .default_rule = "all of the machine's",
    .min = 1,
    .max = 1024,
    .help = "vCPUs in use, both threads of a core together as clouds sell them."};
inline constexpr Parameter kClients{
    .name = "clients",
    .kind = kInteger,
    .unit = "connections",
    .default_rule = "twice the cores, and more if statements wait",
    .min = 1,
    .max = 20'000,
    .help = "Connections that send statements. Under a rate, most may be idle."};
inline constexpr Parameter kClientHost{.name = "client_host",
                                       .kind = kChoice,
                                       .default_value = "local",
                                       .choices = "local|remote",
                                       .help = "Whether the clients share the server's cores."};
inline constexpr Parameter kClockReadNs{
    .name = "clock_read_ns",
    .unit = "ns",
    .default_rule = "the machine's",
    .max = 1e6,
    .help =
        "One read of the clock, as pg_test_timing reports it. Some virtual machines take 1,000."};
inline constexpr Parameter kPgVersion{
    .name = "pg_version",
    .kind = kChoice,
    .default_value = "18",
    .choices = "9.3|9.4|9.5|9.6|10|11|12|13|14|15|16|17|18|19",
    .help = "PostgreSQL's major version. Version 19 has not been checked on a server."};
inline constexpr Parameter kProtocol{.name = "protocol",
                                     .kind = kChoice,
                                     .default_value = "simple",
                                     .choices = "simple|extended|prepared",
                                     .help = "How statements are sent, as with pgbench -M."};
inline constexpr Parameter kPipeline{.name = "pipeline",
                                     .kind = kInteger,
                                     .unit = "statements",
                                     .default_value = "1",
                                     .min = 1,
                                     .max = 10'000,
                                     .help = "How many statements are sent in one round trip."};
inline constexpr Parameter kWorkload{
    .name = "workload",
    .kind = kName,
    .default_rule = "one statement from the shapes",
    .help =
        "select-only, tpcb-like, bulk-copy, createtable, altertable, createfunction, or a file "
        "with an export of the pg_stat_statements view."};
inline constexpr Parameter kInfo{
    .name = "info",
    .kind = kName,
    .help = "A file with an export of pg_stat_statements_info, taken together with the workload's.",
    .is_file = true};
inline constexpr Parameter kExportMax{
    .name = "export_max",
    .kind = kInteger,
    .unit = "entries",
    .default_rule = "inferred from its rows",
    .min = 100,
    .max = 5e6,
    .help = "pg_stat_statements.max of the server that the export came from."};
inline constexpr Parameter kExportVersion{
    .name = "export_version",
    .kind = kChoice,
    .default_rule = "that of its settings, else of its columns, else pg_version",
    .choices = kPgVersion.choices,
    .help = "The version that the export came from. A later pg_version applies its own query ids."};
inline constexpr Parameter kEarlierWorkload{
    .name = "earlier_workload",
    .kind = kName,
    .help = "An earlier export of the view. Only what happened since then counts.",
    .is_file = true};
inline constexpr Parameter kEarlierInfo{
    .name = "earlier_info",
    .kind = kName,
    .help = "The export of pg_stat_statements_info that goes with it.",
    .is_file = true};
inline constexpr Parameter kRecentWorkload{.name = "recent_workload",
                                           .kind = kName,
                                           .help =
                                               "An export from moments before. The totals still "
                                               "count, and advise also judges the time since.",
                                           .is_file = true};
inline constexpr Parameter kRecentInfo{
    .name = "recent_info",
    .kind = kName,
    .help = "The export of pg_stat_statements_info that goes with it.",
    .is_file = true};
inline constexpr Parameter kSnapshotIntervalS{
    .name = "snapshot_interval_s",
    .unit = "s",
    .default_rule = "that of their info views",
    .min = 0.001,
    .max = 1e9,
    .help = "The time between two snapshots, which gives the load before version 14."};
inline constexpr Parameter kSettings{
    .name = "settings",
    .kind = kName,
    .help = "postgresql.conf, or an export of pg_settings. It fills in what is not given.",
    .is_file = true};
inline constexpr Parameter kRewritten{
    .name = "rewritten",
    .kind = kWords,
    .default_value = "none",
    .choices =
        "none|in_lists|multi_row_values|savepoints|set|do_blocks|temporary_tables|cursors|prepared_"
        "names|schemas|roles|calls|comments",
    .help = "Families that a rewrite has merged, such as in_lists+do_blocks."};
inline constexpr Parameter kScale{
    .name = "scale",
    .kind = kInteger,
    .unit = "pgbench's scale",
    .default_rule = "100 for pgbench's workloads, else 1",
    .min = 1,
    .max = 1e6,
    .help = "The data's working set, at 15 MB a unit; tpcb-like's branches."};
inline constexpr Parameter kShapes{.name = "shapes",
                                   .kind = kInteger,
                                   .unit = "queries",
                                   .default_value = "1000",
                                   .min = 1,
                                   .max = 1e9,
                                   .help = "The number of recurring queries."};
inline constexpr Parameter kZipf{
    .name = "zipf",
    .default_value = "0",
    .max = 10,
    .help = "The shapes' weights fall as 1/rank to this power; 0 is uniform."};
inline constexpr Parameter kOwnStatements{
    .name = "own_statements",
    .kind = kInteger,
    .unit = "queries",
    .min = 1,
    .max = 1000,
    .help = "Each client repeats BEGIN, this many queries that no other client sends, and COMMIT."};
inline constexpr Parameter kDistinctRatio{
    .name = "distinct_ratio",
    .unit = "share",
    .default_value = "0",
    .max = 1,
    .help = "The share of statements drawn from outside the recurring set."};
inline constexpr Parameter kDistinctPool{.name = "distinct_pool",
                                         .kind = kInteger,
                                         .unit = "queries",
                                         .default_rule = "endless",
                                         .min = 1,
                                         .max = 1e12,
                                         .help = "How many other queries those are drawn from."};
inline constexpr Parameter kNestedStatements{
    .name = "nested_statements",
    .kind = kInteger,
    .unit = "statements",
    .default_value = "0",
    .max = 100,
    .help = "Statements that each one runs inside a function; only track=all records them."};
inline constexpr Parameter kTextBytes{
    .name = "text_bytes",
    .kind = kInteger,
    .unit = "bytes",
    .default_value = "100",
    .min = 1,
    .max = 1e8,
    .help = "The length of a query's text. Further columns, joins and a list add to the default."};
inline constexpr Parameter kColumns{.name = "columns",
                                    .kind = kInteger,
                                    .unit = "columns",
                                    .default_value = "4",
                                    .min = 4,
                                    .max = 1600,
                                    .help = "How many columns each query selects."};
inline constexpr Parameter kJoins{.name = "joins",
                                  .kind = kInteger,
                                  .unit = "tables",
                                  .default_value = "0",
                                  .max = 50,
                                  .help = "How many further tables it joins, each by its key."};
inline constexpr Parameter kListLength{
    .name = "list_length",
    .kind = kInteger,
    .unit = "constants",
    .default_rule = "no list; in an export, the rows that it returns and at least 30",
    .min = 2,
    .max = 65'000,
    .help = "The length of its IN list. With an export, that of the lists which 18 has squashed."};
inline constexpr Parameter kAggregatedRows{
    .name = "aggregated_rows",
    .kind = kInteger,
    .unit = "rows",
    .default_value = "0",
    .max = 1e7,
    .help = "How many rows of another table each query sums up."};
inline constexpr Parameter kPlan{
    .name = "plan",
    .kind = kName,
    .help = "A file with EXPLAIN (ANALYZE, FORMAT JSON) of a typical statement.",
    .is_file = true};
inline constexpr Parameter kWaitMs{
    .name = "wait_ms",
    .unit = "ms",
    .default_rule = "none; with an export, the time that its blocks and rows do not explain",
    .max = 1e7,
    .help = "How long a statement waits on average, for the disk, for locks or in sleeps."};
inline constexpr Parameter kNoConstants{.name = "no_constants",
                                        .kind = kFlag,
                                        .default_value = "off",
                                        .help = "The statements have no literals."};

inline constexpr Parameter kBaselineTps{
    .name = "baseline_tps",
    .unit = "TPS",
    .min = 0.001,
    .max = 1e9,
    .help = "Measured throughput of the base. It sets the statements' own work.",
    .holds_for_both = true};
inline constexpr Parameter kBaselineElapsedS{
    .name = "baseline_elapsed_s",
    .unit = "s",
    .min = 0.001,
    .max = 1e7,
    .help = "For bulk-copy, in its place: how long each client's load took on the base.",
    .holds_for_both = true};
inline constexpr Parameter kObservedTps{
    .name = "observed_tps",
    .unit = "TPS",
    .min = 0.001,
    .max = 1e9,
    .help =
        "Measured throughput with statistics on, at full load. It sets the statements' own work.",
    .holds_for_both = true};
inline constexpr Parameter kObservedCpuPct{
    .name = "observed_cpu_pct",
    .unit = "%",
    .min = 0.01,
    .max = 100,
    .help =
        "How busy the vCPUs are at rate or observed_tps, with statistics on. It sets the "
        "statements' CPU time.",
    .holds_for_both = true};
inline constexpr Parameter kObservedCpuMs{.name = "observed_cpu_ms",
                                          .unit = "ms",
                                          .min = 1e-4,
                                          .max = 1e7,
                                          .help =
                                              "The host's CPU time for each transaction. It holds "
                                              "at any rate, and gives way to the figures above.",
                                          .holds_for_both = true};
inline constexpr Parameter kObservedCommitsPerS{
    .name = "observed_commits_per_s",
    .unit = "transactions a second",
    .max = 1e9,
    .help = "Commits and rollbacks between two snapshots. For advise, the load is at least that.",
    .holds_for_both = true};
inline constexpr Parameter kObservedWaitingPct{
    .name = "observed_waiting_pct",
    .unit = "%",
    .max = 100,
    .help =
        "The share of active backends that wait for the disk, a lock or a sleep. It sets wait_ms.",
    .holds_for_both = true};
inline constexpr Parameter kObservedLwLockPct{
    .name = "observed_lwlock_pct",
    .unit = "%",
    .max = 100,
    .help =
        "Of the other active backends, the share in LWLock waits. It tells a collapse from slow "
        "queries.",
    .holds_for_both = true};
inline constexpr Parameter kObservedSpinDelayPct{.name = "observed_spin_delay_pct",
                                                 .unit = "%",
                                                 .max = 100,
                                                 .help = "The same for SpinDelay.",
                                                 .holds_for_both = true};
inline constexpr Parameter kObservedDeallocsPerS{
    .name = "observed_deallocs_per_s",
    .unit = "passes a second",
    .max = 1e7,
    .help = "How fast dealloc grows at rate or observed_tps. It sets the distinct ratio.",
    .holds_for_both = true};
inline constexpr Parameter kAnchor{
    .name = "anchor",
    .kind = kOverrides,
    .help = "Where and at which rate those figures were measured, if not at this scenario.",
    .holds_for_both = true};
inline constexpr Parameter kAgainst{.name = "against",
                                    .kind = kOverrides,
                                    .default_rule = "a server without statistics",
                                    .help = "Makes the base this scenario with these changes.",
                                    .holds_for_both = true};
inline constexpr Parameter kRate{
    .name = "rate",
    .unit = "TPS",
    .default_rule = "as fast as the server answers",
    .min = 0.01,
    .max = 1e9,
    .help = "A fixed load. The cost then shows as CPU, latency and lost headroom.",
    .holds_for_both = true,
    .may_be_anchored = true};
inline constexpr Parameter kLoadFactor{
    .name = "load_factor",
    .unit = "times",
    .default_value = "1",
    .min = 0.001,
    .max = 10'000,
    .help = "The load, as a multiple of the observed one. Observed figures stay with their load.",
    .holds_for_both = true};
inline constexpr Parameter kStatements{
    .name = "statements",
    .kind = kInteger,
    .unit = "statements",
    .default_rule = "the steady state",
    .min = 1,
    .max = 1e9,
    .help = "Run exactly this many statements, from an empty table.",
    .holds_for_both = true};
inline constexpr Parameter kModel{
    .name = "model",
    .kind = kChoice,
    .default_value = "sim",
    .choices = "sim|analytic",
    .help = "The simulator, or the analytic cost model: faster, rougher, and without percentiles.",
    .holds_for_both = true};
inline constexpr Parameter kSeed{.name = "seed",
                                 .kind = kInteger,
                                 .default_value = "1",
                                 .max = 9e15,
                                 .help = "The same seed gives the same answer.",
                                 .holds_for_both = true};

inline constexpr std::array kOfTheServer{&kMachine,
                                         &kCores,
                                         &kClients,
                                         &kClientHost,
                                         &kClockReadNs,
                                         &kPgVersion,
                                         &kProtocol,
                                         &kPipeline,
                                         &kWorkload,
                                         &kInfo,
                                         &kExportMax,
                                         &kExportVersion,
                                         &kEarlierWorkload,
                                         &kEarlierInfo,
                                         &kRecentWorkload,
                                         &kRecentInfo,
                                         &kSnapshotIntervalS,
                                         &kSettings,
                                         &kRewritten,
                                         &kScale,
                                         &kShapes,
                                         &kZipf,
                                         &kOwnStatements,
                                         &kDistinctRatio,
                                         &kDistinctPool,
                                         &kNestedStatements,
                                         &kTextBytes,
                                         &kColumns,
                                         &kJoins,
                                         &kListLength,
                                         &kAggregatedRows,
                                         &kPlan,
                                         &kNoConstants,
                                         &kWaitMs};

inline constexpr std::array kOfTheQuestion{&kBaselineTps,
                                           &kBaselineElapsedS,
                                           &kObservedTps,
                                           &kObservedCpuPct,
                                           &kObservedCpuMs,
                                           &kObservedCommitsPerS,
                                           &kObservedWaitingPct,
                                           &kObservedLwLockPct,
                                           &kObservedSpinDelayPct,
                                           &kObservedDeallocsPerS,
                                           &kAnchor,
                                           &kAgainst,
                                           &kRate,
                                           &kLoadFactor,
                                           &kStatements,
                                           &kModel,
                                           &kSeed};

}  // namespace pgstatsim::parameters
