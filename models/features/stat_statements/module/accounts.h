#pragma once

#include "models/accounts/counts.h"
#include "models/accounts/resource.h"

/// What the module spends time on, waits for, and counts.
namespace pgstatsim::pgss {

/// Its line in the bill.
inline constexpr std::string_view kName = "pg_stat_statements";

inline constexpr Cause kHits{
    .name = "hits", .words = "finding and updating entries", .label = "hits on entries"};
inline constexpr Cause kInsertions{.name = "insertions",
                                   .words = "normalizing and inserting new queries"};
inline constexpr Cause kTextWrites{.name = "text_writes",
                                   .words = "writing query texts to the text file"};
inline constexpr Cause kEviction{.name = "eviction", .words = "evicting entries in deallocs"};
inline constexpr Cause kCompaction{.name = "compaction", .words = "compacting the text file"};
inline constexpr Cause kReaders{
    .name = "readers", .words = "reading the view, and waiting for its readers", .lead = "Scrapes"};

std::string explain_table_waits(const std::string& share_pct, const Resource::PointsOfLoss& points);

inline constexpr Resource kTableLock{.name = "table_lwlock",
                                     .words = "the LWLock of pg_stat_statements",
                                     .cause = &kHits,
                                     .wait_event = Resource::WaitEvent::kLwLock,
                                     .explain = explain_table_waits};
inline constexpr Resource kEntrySpinLock{.name = "entry_spinlock",
                                         .words = "the spinlock of a hot entry",
                                         .cause = &kHits,
                                         .wait_event = Resource::WaitEvent::kSpinDelay};
inline constexpr Resource kTextFile{
    .name = "text_file", .words = "the text file", .cause = &kTextWrites};
inline constexpr Resource kEvictionPass{.name = "eviction_pass",
                                        .words = "a dealloc that cannot keep up with new entries",
                                        .cause = &kEviction,
                                        .wait_event = Resource::WaitEvent::kLwLock};

inline constexpr Counter kInsertedEntries{"insertions"};
inline constexpr Counter kLostCounts{"counts that reached no entry"};
inline constexpr Counter kAppendedBytes{"appended bytes"};
inline constexpr Counter kEvictionPasses{"evictions"};
inline constexpr Counter kCompactionPasses{"compactions"};

}  // namespace pgstatsim::pgss
