#pragma once

#include <array>

#include "base/parameter.h"

/// The parameters that belong to no feature. A feature declares its own beside its model.
namespace pgstatsim::parameters {

using enum Parameter::Kind;

inline constexpr Parameter kMachine{
    .name = "machine",
    .kind = kName,
    .default_value = "c7i.4xlarge",
    .help =
        "The server's hardware: a cloud's instance type, a name from pgstatsim machines, a profile "
        "file, or a file with the output of lscpu."};
inline constexpr Parameter kCores{
    .name = "cores",
    .kind = kInteger,
    .unit = "vCPUs",
    .default_rule = "all of the machine's",
    .min = 1,
    .max = 1024,
    .help = "How many vCPUs are in use. Each hardware thread counts as one, as clouds count them."};
inline constexpr Parameter kClients{
    .name = "clients",
    .kind = kInteger,
    .unit = "connections",
    .default_rule = "twice the cores, and more if statements wait",
    .min = 1,
    .max = 20'000,
    .help = "How many connections send statements. Under a fixed rate, most of them may be idle."};
inline constexpr Parameter kClientHost{
    .name = "client_host",
    .kind = kChoice,
    .default_value = "local",
    .choices = "local|remote",
    .help = "Whether the clients run on the server and share its CPUs, or connect over a network."};
inline constexpr Parameter kClockReadNs{
    .name = "clock_read_ns",
    .unit = "ns",
    .default_rule = "the machine's",
    .max = 1e6,
    .help =
        "How long one read of the clock takes, as pg_test_timing reports it. Some virtual machines "
        "take 1,000."};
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
inline constexpr Parameter kPipeline{
    .name = "pipeline",
    .kind = kInteger,
    .unit = "statements",
    .default_value = "1",
    .min = 1,
    .max = 10'000,
    .help = "How many statements a client sends in one round trip."};
inline constexpr Parameter kWorkload{
    .name = "workload",
    .kind = kName,
    .default_rule = "selects by primary key, as many different ones as shapes says",
    .help =
        "What the clients send: a file with an export of the pg_stat_statements view, or one of "
        "select-only, tpcb-like, bulk-copy, createtable, altertable and createfunction."};
inline constexpr Parameter kInfo{.name = "info",
                                 .kind = kName,
                                 .help =
                                     "A file with an export of pg_stat_statements_info, taken at "
                                     "the same time as that of the view.",
                                 .is_file = true};
inline constexpr Parameter kExportMax{
    .name = "export_max",
    .kind = kInteger,
    .unit = "entries",
    .default_rule = "inferred from the export's rows",
    .min = 100,
    .max = 5e6,
    .help = "pg_stat_statements.max of the server that the export came from."};
inline constexpr Parameter kExportVersion{
    .name = "export_version",
    .kind = kChoice,
    .default_rule = "the version in settings, else what the export's columns show, else pg_version",
    .choices = kPgVersion.choices,
    .help =
        "The PostgreSQL version that the export came from. With a later pg_version, its entries "
        "are merged as that version would merge them."};
inline constexpr Parameter kEarlierWorkload{
    .name = "earlier_workload",
    .kind = kName,
    .help =
        "An earlier export of the view. Only what happened between the two exports then counts.",
    .is_file = true};
inline constexpr Parameter kEarlierInfo{
    .name = "earlier_info",
    .kind = kName,
    .help = "The export of pg_stat_statements_info that was taken with earlier_workload.",
    .is_file = true};
inline constexpr Parameter kRecentWorkload{
    .name = "recent_workload",
    .kind = kName,
    .help =
        "An export of the view from moments before. The totals since the last reset still count, "
        "and advise also judges the time between the two exports.",
    .is_file = true};
inline constexpr Parameter kRecentInfo{
    .name = "recent_info",
    .kind = kName,
    .help = "The export of pg_stat_statements_info that was taken with recent_workload.",
    .is_file = true};
inline constexpr Parameter kSnapshotIntervalS{
    .name = "snapshot_interval_s",
    .unit = "s",
    .default_rule = "the time between their exports of pg_stat_statements_info",
    .min = 0.001,
    .max = 1e9,
    .help =
        "The time between two exports of the view. Before version 14, which added "
        "pg_stat_statements_info, it is needed to know the load."};
inline constexpr Parameter kSettings{.name = "settings",
                                     .kind = kName,
                                     .help =
                                         "A postgresql.conf, or an export of pg_settings. It "
                                         "supplies the settings that you do not give otherwise.",
                                     .is_file = true};
inline constexpr Parameter kRewritten{
    .name = "rewritten",
    .kind = kWords,
    .default_value = "none",
    .choices =
        "none|in_lists|multi_row_values|savepoints|set|do_blocks|temporary_tables|cursors|prepared_"
        "names|schemas|roles|calls|comments",
    .help =
        "Kinds of statement that the application has rewritten to share their entries, such as "
        "in_lists+do_blocks."};
inline constexpr Parameter kScale{.name = "scale",
                                  .kind = kInteger,
                                  .unit = "pgbench's scale",
                                  .default_rule = "100 for pgbench's workloads, else 1",
                                  .min = 1,
                                  .max = 1e6,
                                  .help =
                                      "The size of the data in use, in pgbench's units of 15 MB. "
                                      "For tpcb-like it is also the number of branches."};
inline constexpr Parameter kShapes{
    .name = "shapes",
    .kind = kInteger,
    .unit = "queries",
    .default_value = "1000",
    .min = 1,
    .max = 1e9,
    .help = "How many different queries the clients send again and again. Each has one entry."};
inline constexpr Parameter kZipf{
    .name = "zipf",
    .default_value = "0",
    .max = 10,
    .help =
        "How unequally often the recurring queries are sent. The calls of the nth fall as 1/n to "
        "this power, so 0 makes all equal."};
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
    .help =
        "The share of the statements that are not among the recurring queries. Unless "
        "distinct_pool is given, each needs a new entry."};
inline constexpr Parameter kDistinctPool{
    .name = "distinct_pool",
    .kind = kInteger,
    .unit = "queries",
    .default_rule = "endless",
    .min = 1,
    .max = 1e12,
    .help = "How many different queries the statements of distinct_ratio are drawn from."};
inline constexpr Parameter kNestedStatements{.name = "nested_statements",
                                             .kind = kInteger,
                                             .unit = "statements",
                                             .default_value = "0",
                                             .max = 100,
                                             .help =
                                                 "How many further statements each statement runs "
                                                 "inside a function. Only track=all records them."};
inline constexpr Parameter kTextBytes{
    .name = "text_bytes",
    .kind = kInteger,
    .unit = "bytes",
    .default_value = "100",
    .min = 1,
    .max = 1e8,
    .help =
        "The length of a query's text. Further columns, joins and an IN list add to the default."};
inline constexpr Parameter kColumns{.name = "columns",
                                    .kind = kInteger,
                                    .unit = "columns",
                                    .default_value = "4",
                                    .min = 4,
                                    .max = 1600,
                                    .help = "How many columns each query selects."};
inline constexpr Parameter kJoins{
    .name = "joins",
    .kind = kInteger,
    .unit = "tables",
    .default_value = "0",
    .max = 50,
    .help = "How many further tables each query joins, each by its key."};
inline constexpr Parameter kListLength{
    .name = "list_length",
    .kind = kInteger,
    .unit = "constants",
    .default_rule =
        "no list; with an export, as many as the rows that the query returns, from 30 to 500",
    .min = 2,
    .max = 65'000,
    .help =
        "The length of each query's IN list. With an export, it is the length of the lists that "
        "version 18 has squashed into one placeholder."};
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
inline constexpr Parameter kNoConstants{
    .name = "no_constants",
    .kind = kFlag,
    .default_value = "off",
    .help = "The statements have no literals, so their texts need no normalizing."};

inline constexpr Parameter kBaselineTps{
    .name = "baseline_tps",
    .unit = "TPS",
    .min = 0.001,
    .max = 1e9,
    .help =
        "The throughput that you measured at full load on the baseline, which by default has no "
        "statistics. It sets how long the statements themselves take.",
    .holds_for_both = true};
inline constexpr Parameter kBaselineElapsedS{
    .name = "baseline_elapsed_s",
    .unit = "s",
    .min = 0.001,
    .max = 1e7,
    .help =
        "How long each client's load took on the baseline. It takes the place of baseline_tps for "
        "bulk-copy.",
    .holds_for_both = true};
inline constexpr Parameter kObservedTps{
    .name = "observed_tps",
    .unit = "TPS",
    .min = 0.001,
    .max = 1e9,
    .help =
        "The throughput that you measured at full load with statistics on. It sets how long the "
        "statements themselves take.",
    .holds_for_both = true};
inline constexpr Parameter kObservedCpuPct{
    .name = "observed_cpu_pct",
    .unit = "%",
    .min = 0.01,
    .max = 100,
    .help =
        "The CPU utilization that you saw at rate or observed_tps, with statistics on. It sets the "
        "statements' CPU time.",
    .holds_for_both = true};
inline constexpr Parameter kObservedCpuMs{
    .name = "observed_cpu_ms",
    .unit = "ms",
    .min = 1e-4,
    .max = 1e7,
    .help =
        "The host's CPU time for each transaction, at any load. It is used only if no throughput "
        "or CPU utilization is given.",
    .holds_for_both = true};
inline constexpr Parameter kObservedCommitsPerS{
    .name = "observed_commits_per_s",
    .unit = "transactions a second",
    .max = 1e9,
    .help =
        "The commits and rollbacks a second between two exports. advise takes the load to be at "
        "least that.",
    .holds_for_both = true};
inline constexpr Parameter kObservedWaitingPct{
    .name = "observed_waiting_pct",
    .unit = "%",
    .max = 100,
    .help =
        "The share of active backends in pg_stat_activity that wait for the disk, a lock or a "
        "sleep. It sets wait_ms.",
    .holds_for_both = true};
inline constexpr Parameter kObservedLwLockPct{
    .name = "observed_lwlock_pct",
    .unit = "%",
    .max = 100,
    .help =
        "The share of active backends whose wait event is an LWLock, leaving out those of "
        "observed_waiting_pct. It tells lock contention from slow queries.",
    .holds_for_both = true};
inline constexpr Parameter kObservedSpinDelayPct{
    .name = "observed_spin_delay_pct",
    .unit = "%",
    .max = 100,
    .help =
        "The share of active backends whose wait event is SpinDelay, leaving out those of "
        "observed_waiting_pct.",
    .holds_for_both = true};
inline constexpr Parameter kObservedDeallocsPerS{
    .name = "observed_deallocs_per_s",
    .unit = "passes a second",
    .max = 1e7,
    .help =
        "How fast dealloc grows in pg_stat_statements_info, at rate or observed_tps. It sets "
        "distinct_ratio.",
    .holds_for_both = true};
inline constexpr Parameter kAnchor{
    .name = "anchor",
    .kind = kOverrides,
    .help =
        "How the server on which you measured differs from the one that you ask about, such as "
        "cores=8,clients=16. It may also give the rate at that time.",
    .holds_for_both = true};
inline constexpr Parameter kAgainst{.name = "against",
                                    .kind = kOverrides,
                                    .default_rule = "a server without statistics",
                                    .help =
                                        "Compares with the same server after these changes, such "
                                        "as max=10000. That server is then the baseline.",
                                    .holds_for_both = true};
inline constexpr Parameter kRate{.name = "rate",
                                 .unit = "TPS",
                                 .default_rule = "as fast as the server answers",
                                 .min = 0.01,
                                 .max = 1e9,
                                 .help =
                                     "A fixed load. The cost then shows as CPU time, latency and "
                                     "lost headroom, and not as lost TPS.",
                                 .holds_for_both = true,
                                 .may_be_anchored = true};
inline constexpr Parameter kLoadFactor{
    .name = "load_factor",
    .unit = "times",
    .default_value = "1",
    .min = 0.001,
    .max = 10'000,
    .help =
        "The load to ask about, as a multiple of the observed one. What you observed still refers "
        "to the original load.",
    .holds_for_both = true};
inline constexpr Parameter kStatements{
    .name = "statements",
    .kind = kInteger,
    .unit = "statements",
    .default_rule = "the steady state",
    .min = 1,
    .max = 1e9,
    .help = "Runs exactly this many statements, starting with no entries, as after a reset.",
    .holds_for_both = true};
inline constexpr Parameter kModel{
    .name = "model",
    .kind = kChoice,
    .default_value = "sim",
    .choices = "sim|analytic",
    .help =
        "Whether to use the simulator or the analytic model. The analytic model is faster and "
        "rougher, and gives no latencies.",
    .holds_for_both = true};
inline constexpr Parameter kSeed{
    .name = "seed",
    .kind = kInteger,
    .default_value = "1",
    .max = 9e15,
    .help = "The seed of the simulator's random numbers. The same seed gives the same answer.",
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
