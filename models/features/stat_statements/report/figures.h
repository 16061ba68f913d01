#pragma once

#include "base/figure.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::figures {

inline constexpr Figure kMissRatio{
    .name = "miss_ratio",
    .unit = Unit::kShare,
    .meaning =
        "The new entries for each statement sent. A statement misses when its query has no entry "
        "yet. The ratio can exceed 1, if functions run further statements, or if deallocs evict "
        "the entries of statements that are still running.",
    .if_absent = kZero,
    .text = {.row = "Miss ratio", .phrase = "{} of statements", .if_zero = "0% of statements"}};
inline constexpr Figure kDeallocsPerS{.name = "deallocs_per_s",
                                      .unit = Unit::kPerSecond,
                                      .meaning =
                                          "How fast `dealloc` grows in `pg_stat_statements_info`. "
                                          "Each dealloc evicts the least used 5% of the entries.",
                                      .scaling = kWithThroughput,
                                      .if_absent = kZero,
                                      .text = {.row = "Deallocs", .if_zero = "none"}};
inline constexpr Figure kEvictionPauseMs{
    .name = "eviction_pause_ms",
    .unit = Unit::kMilliseconds,
    .meaning =
        "How long a dealloc holds the exclusive lock, which stops every statement that is tracked.",
    .if_absent = kZero,
    .text = {.row = "Deallocs", .phrase = "each a pause of {}"}};
inline constexpr Figure kDeallocs{
    .name = "deallocs",
    .unit = Unit::kCount,
    .meaning = "The number of deallocs in the whole run, with `--statements`.",
    .is_whole = true,
    .zero_if_given = &parameters::kStatements,
    .text = {.row = "Deallocs", .phrase = "{} in all"}};
inline constexpr Figure kCompactionsPerS{
    .name = "compactions_per_s",
    .unit = Unit::kPerSecond,
    .meaning =
        "How often the file of query texts is rewritten without the texts of evicted entries.",
    .scaling = kWithThroughput,
    .if_absent = kZero,
    .text = {.row = "Compactions", .if_zero = "none"}};
inline constexpr Figure kCompactionPauseMs{
    .name = "compaction_pause_ms",
    .unit = Unit::kMilliseconds,
    .meaning = "How long such a compaction holds the exclusive lock.",
    .if_absent = kZero,
    .text = {.row = "Compactions", .phrase = "each a pause of {}"}};
inline constexpr Figure kCompactions{
    .name = "compactions",
    .unit = Unit::kCount,
    .meaning = "The number of compactions in the whole run, with `--statements`.",
    .is_whole = true,
    .zero_if_given = &parameters::kStatements,
    .text = {.row = "Compactions", .phrase = "{} in all"}};
inline constexpr Figure kResetPauseMs{.name = "reset_pause_ms",
                                      .unit = Unit::kMilliseconds,
                                      .meaning =
                                          "How long `pg_stat_statements_reset()` holds the "
                                          "exclusive lock, with `--reset-interval-s`.",
                                      .text = {.row = "Resets", .phrase = "each a pause of {}"}};
inline constexpr Figure kResetsPerS{.name = "resets_per_s",
                                    .unit = Unit::kPerSecond,
                                    .meaning = "How often the statistics are reset.",
                                    .is_internal = true};
inline constexpr Figure kEntries{
    .name = "entries",
    .unit = Unit::kCount,
    .meaning = "The number of entries, which are the rows of the view.",
    .is_whole = true,
    .if_absent = kZero,
    .text = {.row = "Entries", .if_zero = "0"}};
inline constexpr Figure kSharedMemoryBytes{
    .name = "shared_memory_bytes",
    .unit = Unit::kBytes,
    .meaning = "The shared memory that pg_stat_statements reserves.",
    .is_whole = true,
    .if_absent = kZero,
    .text = {.row = "Entries", .phrase = "in {} of shared memory"}};
inline constexpr Figure kTextFilePeakBytes{
    .name = "text_file_peak_bytes",
    .unit = Unit::kBytes,
    .meaning = "The largest size of the file of query texts, `pgss_query_texts.stat`.",
    .is_whole = true,
    .if_absent = kZero,
    .text = {.row = "Text file", .phrase = "up to {}"}};
inline constexpr Figure kTextFileGrowthBytesPerS{
    .name = "text_file_growth_bytes_per_s",
    .unit = Unit::kBytesPerSecond,
    .meaning = "How fast the file of query texts grows between compactions.",
    .scaling = kWithThroughput,
    .if_absent = kZero,
    .text = {.row = "Text file", .phrase = "growing by {}"}};
inline constexpr Figure kDumpFileBytes{
    .name = "dump_file_bytes",
    .unit = Unit::kBytes,
    .meaning = "The size of the file in which the statistics are saved at shutdown.",
    .is_whole = true,
    .if_absent = kZero,
    .text = {.row = "Dump at shutdown"}};

inline constexpr Figure kScrapeMs{
    .name = "scrape_ms",
    .unit = Unit::kMilliseconds,
    .meaning =
        "How long a scrape, which is one read of the whole view, takes. It affects the other "
        "figures only with `--scrape-interval-s`.",
    .text = {.row = "A scrape", .phrase = "takes {}"}};
inline constexpr Figure kScrapeStallMs{
    .name = "scrape_stall_ms",
    .unit = Unit::kMilliseconds,
    .meaning = "How long the first statement that needs a new entry during a scrape has to wait.",
    .text = {
        .row = "A scrape", .phrase = "and stalls misses for {}", .if_zero = "and stalls nothing"}};
inline constexpr Figure kScrapeTempBytesPerDay{
    .name = "scrape_temp_bytes_per_day",
    .unit = Unit::kBytesPerDay,
    .meaning =
        "How much the scrapes of all agents write to temporary files, with `--scrape-interval-s`.",
    .is_whole = true,
    .text = {.row = "Scrapes", .phrase = "spill {}", .if_zero = "spill nothing"}};
inline constexpr Figure kScrapeMemoryBytes{
    .name = "scrape_memory_bytes",
    .unit = Unit::kBytes,
    .meaning = "The memory that the backends of all agents use while they read the view.",
    .is_whole = true,
    .text = {.row = "Scrapes", .phrase = "and use {} of memory"}};
inline constexpr Figure kScrapeTempBytes{
    .name = "scrape_temp_bytes",
    .unit = Unit::kBytes,
    .meaning = "How much one scrape writes to a temporary file.",
    .is_internal = true};
inline constexpr Figure kScrapesPerS{
    .name = "scrapes_per_s",
    .unit = Unit::kPerSecond,
    .meaning = "How often the view is read, by all agents together.",
    .is_internal = true};
inline constexpr Figure kRareQueryLifeS{.name = "rare_query_life_s",
                                        .unit = Unit::kSeconds,
                                        .meaning =
                                            "How long the entry of a query that runs only once "
                                            "stays in the view before a dealloc evicts it.",
                                        .text = {.row = "Rare queries", .phrase = "stay for {}"}};
inline constexpr Figure kRareQuerySeenPct{
    .name = "rare_query_seen_pct",
    .unit = Unit::kPercent,
    .meaning =
        "The chance that such an entry lasts until the next scrape. It is null if the rate of "
        "deallocs is unknown.",
    .text = {.row = "Rare queries", .phrase = "and a scrape sees {} of them"}};

inline constexpr Figure kLostCallsPct{
    .name = "lost_calls_pct",
    .unit = Unit::kPercent,
    .meaning = "The share of the calls that a proposed `--design` does not count.",
    .if_absent = kZero,
    .text = {.row = "Statistics lost", .phrase = "{} of calls"}};
inline constexpr Figure kLostTextPct{
    .name = "lost_text_pct",
    .unit = Unit::kPercent,
    .meaning = "The share of the bytes of the query texts that is cut off.",
    .if_absent = kZero,
    .text = {.row = "Statistics lost", .phrase = "{} of text"}};
inline constexpr Figure kStatsDelayMs{
    .name = "stats_delay_ms",
    .unit = Unit::kMilliseconds,
    .meaning = "How long a proposed `--design` may take to show a call in the view.",
    .if_absent = kZero,
    .text = {.row = "Statistics lost", .phrase = "{} of freshness"}};

}  // namespace pgstatsim::figures
