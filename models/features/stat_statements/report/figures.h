#pragma once

#include "base/figure.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::figures {

inline constexpr Figure kMissRatio{
    .name = "miss_ratio",
    .unit = Unit::kShare,
    .meaning = "Insertions for each statement sent.",
    .if_absent = kZero,
    .text = {.row = "Miss ratio", .phrase = "{} of statements", .if_zero = "0% of statements"}};
inline constexpr Figure kDeallocsPerS{.name = "deallocs_per_s",
                                      .unit = Unit::kPerSecond,
                                      .meaning = "Eviction passes.",
                                      .scaling = kWithThroughput,
                                      .if_absent = kZero,
                                      .text = {.row = "Deallocs", .if_zero = "none"}};
inline constexpr Figure kEvictionPauseMs{
    .name = "eviction_pause_ms",
    .unit = Unit::kMilliseconds,
    .meaning = "How long each of them holds the lock.",
    .if_absent = kZero,
    .text = {.row = "Deallocs", .phrase = "each a pause of {}"}};
inline constexpr Figure kDeallocs{.name = "deallocs",
                                  .unit = Unit::kCount,
                                  .meaning = "Their total, with `--statements`.",
                                  .is_whole = true,
                                  .zero_if_given = &parameters::kStatements,
                                  .text = {.row = "Deallocs", .phrase = "{} in all"}};
inline constexpr Figure kCompactionsPerS{.name = "compactions_per_s",
                                         .unit = Unit::kPerSecond,
                                         .meaning = "Compactions of the text file.",
                                         .scaling = kWithThroughput,
                                         .if_absent = kZero,
                                         .text = {.row = "Compactions", .if_zero = "none"}};
inline constexpr Figure kCompactionPauseMs{
    .name = "compaction_pause_ms",
    .unit = Unit::kMilliseconds,
    .meaning = "How long each of them holds the lock.",
    .if_absent = kZero,
    .text = {.row = "Compactions", .phrase = "each a pause of {}"}};
inline constexpr Figure kCompactions{.name = "compactions",
                                     .unit = Unit::kCount,
                                     .meaning = "Their total, with `--statements`.",
                                     .is_whole = true,
                                     .zero_if_given = &parameters::kStatements,
                                     .text = {.row = "Compactions", .phrase = "{} in all"}};
inline constexpr Figure kResetPauseMs{
    .name = "reset_pause_ms",
    .unit = Unit::kMilliseconds,
    .meaning = "How long a reset holds the lock, with `--reset-interval-s`.",
    .text = {.row = "Resets", .phrase = "each a pause of {}"}};
inline constexpr Figure kResetsPerS{.name = "resets_per_s",
                                    .unit = Unit::kPerSecond,
                                    .meaning = "How often one comes.",
                                    .is_internal = true};
inline constexpr Figure kEntries{.name = "entries",
                                 .unit = Unit::kCount,
                                 .meaning = "The entries in the table.",
                                 .is_whole = true,
                                 .if_absent = kZero,
                                 .text = {.row = "Entries", .if_zero = "0"}};
inline constexpr Figure kSharedMemoryBytes{
    .name = "shared_memory_bytes",
    .unit = Unit::kBytes,
    .meaning = "What the table reserves.",
    .is_whole = true,
    .if_absent = kZero,
    .text = {.row = "Entries", .phrase = "in {} of shared memory"}};
inline constexpr Figure kTextFilePeakBytes{.name = "text_file_peak_bytes",
                                           .unit = Unit::kBytes,
                                           .meaning = "The largest size of the text file.",
                                           .is_whole = true,
                                           .if_absent = kZero,
                                           .text = {.row = "Text file", .phrase = "up to {}"}};
inline constexpr Figure kTextFileGrowthBytesPerS{
    .name = "text_file_growth_bytes_per_s",
    .unit = Unit::kBytesPerSecond,
    .meaning = "How fast it grows between compactions.",
    .scaling = kWithThroughput,
    .if_absent = kZero,
    .text = {.row = "Text file", .phrase = "growing by {}"}};
inline constexpr Figure kDumpFileBytes{.name = "dump_file_bytes",
                                       .unit = Unit::kBytes,
                                       .meaning = "The file that the module writes at shutdown.",
                                       .is_whole = true,
                                       .if_absent = kZero,
                                       .text = {.row = "Dump at shutdown"}};

inline constexpr Figure kScrapeMs{
    .name = "scrape_ms",
    .unit = Unit::kMilliseconds,
    .meaning =
        "How long a read of the view takes. It affects the other figures only with "
        "`--scrape-interval-s`.",
    .text = {.row = "A scrape", .phrase = "takes {}"}};
inline constexpr Figure kScrapeStallMs{
    .name = "scrape_stall_ms",
    .unit = Unit::kMilliseconds,
    .meaning = "How long the first miss during it waits.",
    .text = {
        .row = "A scrape", .phrase = "and stalls misses for {}", .if_zero = "and stalls nothing"}};
inline constexpr Figure kScrapeTempBytesPerDay{
    .name = "scrape_temp_bytes_per_day",
    .unit = Unit::kBytesPerDay,
    .meaning = "What all agents spill to temporary files, with `--scrape-interval-s`.",
    .is_whole = true,
    .text = {.row = "Scrapes", .phrase = "spill {}", .if_zero = "spill nothing"}};
inline constexpr Figure kScrapeMemoryBytes{
    .name = "scrape_memory_bytes",
    .unit = Unit::kBytes,
    .meaning = "The memory of all agents while they read.",
    .is_whole = true,
    .text = {.row = "Scrapes", .phrase = "and use {} of memory"}};
inline constexpr Figure kScrapeTempBytes{.name = "scrape_temp_bytes",
                                         .unit = Unit::kBytes,
                                         .meaning = "What one read spills.",
                                         .is_internal = true};
inline constexpr Figure kScrapesPerS{.name = "scrapes_per_s",
                                     .unit = Unit::kPerSecond,
                                     .meaning = "The reads of all agents.",
                                     .is_internal = true};
inline constexpr Figure kRareQueryLifeS{
    .name = "rare_query_life_s",
    .unit = Unit::kSeconds,
    .meaning = "How long a query that runs once stays, if entries are evicted.",
    .text = {.row = "Rare queries", .phrase = "stay for {}"}};
inline constexpr Figure kRareQuerySeenPct{
    .name = "rare_query_seen_pct",
    .unit = Unit::kPercent,
    .meaning = "Its chance to last until the next scrape, unless evictions are unknown.",
    .text = {.row = "Rare queries", .phrase = "and a scrape sees {} of them"}};

inline constexpr Figure kLostCallsPct{.name = "lost_calls_pct",
                                      .unit = Unit::kPercent,
                                      .meaning = "The calls that a design does not count.",
                                      .if_absent = kZero,
                                      .text = {.row = "Statistics lost", .phrase = "{} of calls"}};
inline constexpr Figure kLostTextPct{.name = "lost_text_pct",
                                     .unit = Unit::kPercent,
                                     .meaning = "The part of the query texts that is not kept.",
                                     .if_absent = kZero,
                                     .text = {.row = "Statistics lost", .phrase = "{} of text"}};
inline constexpr Figure kStatsDelayMs{
    .name = "stats_delay_ms",
    .unit = Unit::kMilliseconds,
    .meaning = "How late a design may show a call in the view.",
    .if_absent = kZero,
    .text = {.row = "Statistics lost", .phrase = "{} of freshness"}};

}  // namespace pgstatsim::figures
