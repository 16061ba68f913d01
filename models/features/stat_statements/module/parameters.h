#pragma once

#include "base/parameter.h"

namespace pgstatsim::parameters {

inline constexpr Parameter kPreload{
    .name = "preload",
    .kind = Parameter::Kind::kSwitch,
    .default_value = "on",
    .help = "Whether pg_stat_statements is in shared_preload_libraries."};
inline constexpr Parameter kMax{
    .name = "max",
    .kind = Parameter::Kind::kInteger,
    .unit = "entries",
    .default_rule = "5000, or 1000 in version 9.3; with an export, that of its server",
    .min = 100,
    .max = 5e6,
    .help =
        "pg_stat_statements.max: the most entries that are kept. When a new query finds no room, a "
        "dealloc evicts the least used.",
    .setting = "pg_stat_statements.max"};
inline constexpr Parameter kTrack{.name = "track",
                                  .kind = Parameter::Kind::kChoice,
                                  .default_value = "top",
                                  .choices = "none|top|all",
                                  .help =
                                      "pg_stat_statements.track: top records the statements that "
                                      "clients send, and all also those inside functions.",
                                  .setting = "pg_stat_statements.track"};
inline constexpr Parameter kTrackPlanning{.name = "track_planning",
                                          .kind = Parameter::Kind::kSwitch,
                                          .default_value = "off",
                                          .help =
                                              "pg_stat_statements.track_planning: whether planning "
                                              "is recorded too. It needs version 13 or later.",
                                          .setting = "pg_stat_statements.track_planning"};
inline constexpr Parameter kTrackUtility{.name = "track_utility",
                                         .kind = Parameter::Kind::kSwitch,
                                         .default_value = "on",
                                         .help =
                                             "pg_stat_statements.track_utility: whether utility "
                                             "statements such as SET and COMMIT are recorded.",
                                         .setting = "pg_stat_statements.track_utility"};
inline constexpr Parameter kTextStorage{
    .name = "text_storage",
    .kind = Parameter::Kind::kChoice,
    .default_rule = "inline in 9.3, memory with design pg20, else file",
    .choices = "file|inline|memory",
    .help =
        "Where query texts are kept: in a file, inline in each entry, or with design pg20 in "
        "shared memory."};
inline constexpr Parameter kScrapeIntervalS{
    .name = "scrape_interval_s",
    .unit = "s",
    .default_rule = "nobody reads the view",
    .min = 0.01,
    .max = 1e6,
    .help = "How often a monitoring agent reads the whole view. Such a read is called a scrape."};
inline constexpr Parameter kScrapeAgents{
    .name = "scrape_agents",
    .kind = Parameter::Kind::kInteger,
    .unit = "agents",
    .default_value = "1",
    .max = 1000,
    .help =
        "How many monitoring agents read the view, each at its own moments. Without "
        "scrape_interval_s, give 0 to say that none does."};
inline constexpr Parameter kShowtext{
    .name = "showtext",
    .kind = Parameter::Kind::kSwitch,
    .default_value = "on",
    .help = "Whether the agents read the query texts too, as a select from the view does."};
inline constexpr Parameter kWorkMemKb{.name = "work_mem_kb",
                                      .kind = Parameter::Kind::kInteger,
                                      .unit = "kB",
                                      .default_value = "4096",
                                      .min = 64,
                                      .max = 2'147'483'647,
                                      .help =
                                          "The work_mem of the agents' sessions. Rows of the view "
                                          "beyond it spill to a temporary file."};
inline constexpr Parameter kResetIntervalS{
    .name = "reset_interval_s",
    .unit = "s",
    .default_rule = "never",
    .min = 60,
    .max = 1e8,
    .help =
        "How often a job calls pg_stat_statements_reset(). The sizes shown are then those just "
        "before a reset."};
inline constexpr Parameter kDesign{
    .name = "design",
    .kind = Parameter::Kind::kWords,
    .default_value = "stock",
    .choices =
        "stock|sampling|partitions|entry_lwlock|atomics|skip_when_busy|local_counters|text_limit|"
        "pg20",
    .help =
        "Proposed changes to the code of pg_stat_statements, such as partitions+atomics. Only pg20 "
        "has been measured."};
inline constexpr Parameter kSampleRate{
    .name = "sample_rate",
    .unit = "share",
    .default_value = "0.1",
    .min = 1e-6,
    .max = 1,
    .help = "With design sampling, the share of the statements that is recorded."};
inline constexpr Parameter kLockPartitions{
    .name = "lock_partitions",
    .kind = Parameter::Kind::kInteger,
    .unit = "locks",
    .default_value = "16",
    .min = 1,
    .max = 1024,
    .help = "With design partitions, how many LWLocks the hash table is divided among."};
inline constexpr Parameter kCounterFlushIntervalMs{
    .name = "counter_flush_interval_ms",
    .unit = "ms",
    .default_value = "1000",
    .max = 1e6,
    .help =
        "With design local_counters or pg20, how long a backend keeps its counts before it adds "
        "them to the shared entry."};
inline constexpr Parameter kTextLimitBytes{
    .name = "text_limit_bytes",
    .kind = Parameter::Kind::kInteger,
    .unit = "bytes",
    .default_value = "1024",
    .min = 1,
    .max = 1e9,
    .help = "With design text_limit, the length at which query texts are cut."};
inline constexpr Parameter kStoredPlans{
    .name = "stored_plans",
    .kind = Parameter::Kind::kInteger,
    .unit = "plans",
    .default_value = "0",
    .max = 2,
    .help = "How many plans each entry keeps, as in a proposed patch."};
inline constexpr Parameter kPlanBytes{.name = "plan_bytes",
                                      .kind = Parameter::Kind::kInteger,
                                      .unit = "bytes",
                                      .default_value = "1000",
                                      .min = 1,
                                      .max = 1e7,
                                      .help = "The length of a stored plan's text."};
inline constexpr Parameter kPlanCaptureRatio{
    .name = "plan_capture_ratio",
    .unit = "share",
    .default_value = "0.01",
    .max = 1,
    .help =
        "The share of the executions that replace a stored plan. An entry's first execution always "
        "stores one."};
inline constexpr Parameter kComputeQueryId{.name = "compute_query_id",
                                           .kind = Parameter::Kind::kChoice,
                                           .default_value = "auto",
                                           .choices = "auto|on|off",
                                           .help =
                                               "PostgreSQL's compute_query_id, from version 14. "
                                               "With off, pg_stat_statements records nothing.",
                                           .setting = "compute_query_id"};

}  // namespace pgstatsim::parameters
