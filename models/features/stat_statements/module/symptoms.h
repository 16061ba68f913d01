#pragma once

#include "base/parameter.h"

/// What a DBA sees of the module without an export of the view.
namespace pgstatsim::parameters {

inline constexpr Parameter kObservedEntries{
    .name = "observed_entries",
    .kind = Parameter::Kind::kInteger,
    .unit = "entries",
    .min = 1,
    .max = 5e6,
    .help =
        "How many rows the view has. A number near pg_stat_statements.max means that entries are "
        "being evicted."};
inline constexpr Parameter kTableFull{
    .name = "table_full",
    .kind = Parameter::Kind::kFlag,
    .default_value = "off",
    .help = "The view has about as many rows as pg_stat_statements.max."};
inline constexpr Parameter kFloodedBy{
    .name = "flooded_by",
    .kind = Parameter::Kind::kChoice,
    .choices =
        "in_lists|multi_row_values|savepoints|set|do_blocks|temporary_tables|cursors|prepared_"
        "names|schemas|roles|calls|comments",
    .help =
        "The kind of statement that most rows of the view are. text_bytes and the rate of new "
        "entries then describe that kind."};
inline constexpr Parameter kFloodPct{
    .name = "flood_pct",
    .unit = "%",
    .default_value = "90",
    .min = 1,
    .max = 100,
    .help = "The share of the entries that are of the kind that flooded_by names."};
inline constexpr Parameter kObservedTextFileBytes{
    .name = "observed_text_file_bytes",
    .unit = "bytes",
    .max = 1e12,
    .help = "The size of pg_stat_tmp/pgss_query_texts.stat. It sets text_bytes."};
inline constexpr Parameter kObservedTempBytes{
    .name = "observed_temp_bytes",
    .unit = "bytes",
    .max = 1e12,
    .help = "The size of the temporary file that one read of the view writes. It sets text_bytes."};
inline constexpr Parameter kObservedScrapeMs{
    .name = "observed_scrape_ms",
    .unit = "ms",
    .min = 0.001,
    .max = 1e8,
    .help =
        "How long a read of the whole view takes, or the timeout that it exceeds. It sets "
        "text_bytes if nothing else does."};
inline constexpr Parameter kObservedStatementMs{
    .name = "observed_statement_ms",
    .unit = "ms",
    .min = 0.001,
    .max = 1e8,
    .help =
        "How long a trivial statement such as SELECT 1 took. Only advise uses it, to say whether "
        "pg_stat_statements explains that."};

}  // namespace pgstatsim::parameters
