#pragma once

#include "models/machine/costs.h"

namespace pgstatsim::pgss {

inline constexpr std::string_view kFromScrapeBenchmark =
    "benchmarks/scrape_costs.py on a guest of an AMD Zen 3";

inline constexpr Cost kInstrumentNs =
    cpu_cost("instrument_ns", "ns",
             "The bookkeeping in the executor hooks of pg_stat_statements for one statement, with "
             "version 18's counters and without clock reads.",
             {500});
inline constexpr Cost kColdHookSlowdown =
    other_cost("cold_hook_slowdown", "share",
               "The time added to `instrument_ns` when parsing and planning have pushed its code "
               "out of the CPU caches.",
               {1.5}, kLargestSlowdown);
inline constexpr Cost kLookupNs =
    cpu_cost("lookup_ns", "ns",
             "Building and hashing an entry's key, and finding it in the hash table.", {300});
inline constexpr Cost kPageWalkNs = other_cost(
    "page_walk_ns", "ns",
    "Translating the hash table's memory addresses anew, after other backends have had the vCPU.",
    {300});
inline constexpr Cost kCountNs =
    cpu_cost("count_ns", "ns", "Updating version 18's counters under the entry's spinlock.", {100});
inline constexpr Cost kCounterTransfers = other_cost(
    "counter_transfers", "line transfers",
    "The moves of cache lines, one after another, that bring an entry's counters to a core.",
    {3, "six lines, two of them in flight at a time"});
inline constexpr Cost kNormalizeNs = cpu_cost(
    "normalize_ns", "ns",
    "Normalizing a short query text, which replaces its constants by placeholders.", {1500});
inline constexpr Cost kNormalizeNsPerByte =
    cpu_cost("normalize_ns_per_byte", "ns/byte",
             "Lexing and copying a byte of a query text to normalize it.", {1.5});
inline constexpr Cost kNormalizeNsPerConstant =
    cpu_cost("normalize_ns_per_constant", "ns/constant",
             "Sorting and replacing each further constant of a query text.",
             {40, "measured on a guest of an AMD Zen 4"});
inline constexpr Cost kInsertNs =
    cpu_cost("insert_ns", "ns", "Making an entry under the exclusive lock.", {700});
inline constexpr Cost kInsertTransfers =
    other_cost("insert_transfers", "line transfers",
               "The moves of cache lines that making an entry takes, for the hash table's header, "
               "bucket and free element.",
               {6, "header, bucket, free list and the entry's own lines"});
inline constexpr Cost kColdMissSlowdown =
    other_cost("cold_miss_slowdown", "share",
               "The time added to making a new entry when that code has left the CPU caches.", {1},
               kLargestSlowdown);
inline constexpr Cost kWarmStatements = other_cost(
    "warm_statements", "statements",
    "How many statements without a new entry it takes to push that code out of the CPU caches.",
    {4});
inline constexpr Cost kEvictionScanNs = cpu_cost(
    "eviction_scan_ns", "ns",
    "Visiting one entry in a dealloc and decaying its usage, with its share of the removals.",
    {70});
inline constexpr Cost kEvictionCompareNs = cpu_cost(
    "eviction_compare_ns", "ns", "One comparison when a dealloc sorts the entries by usage.", {15});
inline constexpr Cost kEvictionTransfers = other_cost(
    "eviction_transfers", "line transfers",
    "The moves of cache lines that bring one entry to the core that runs a dealloc.", {1.5});
inline constexpr Cost kCompactionNs =
    cpu_cost("compaction_ns", "ns", "Opening, truncating and closing the text file to compact it.",
             {400'000});
inline constexpr Cost kCompactionEntryNs =
    cpu_cost("compaction_entry_ns", "ns",
             "Rewriting one entry's text in a compaction, besides the time for its bytes.", {80});
inline constexpr Cost kCompactionNsPerByte =
    cpu_cost("compaction_ns_per_byte", "ns/byte",
             "Reading or rewriting a byte of the text file in a compaction.", {1});
inline constexpr Cost kScrapeStartNs =
    cpu_cost("scrape_start_ns", "ns", "Parsing, planning and answering a read of the view.",
             {380'000, kFromScrapeBenchmark});
inline constexpr Cost kScrapeRowNs =
    cpu_cost("scrape_row_ns", "ns", "Copying an entry into a row of the view.",
             {1950, kFromScrapeBenchmark});
inline constexpr Cost kScrapeLoadNsPerByte =
    cpu_cost("scrape_load_ns_per_byte", "ns/byte",
             "Loading a byte of the text file into fresh memory, to read the view.",
             {0.97, kFromScrapeBenchmark});
inline constexpr Cost kScrapeTextNsPerByte =
    cpu_cost("scrape_text_ns_per_byte", "ns/byte", "Checking a text and copying it into its row.",
             {2.4, kFromScrapeBenchmark});
inline constexpr Cost kSpillWriteNsPerByte =
    cpu_cost("spill_write_ns_per_byte", "ns/byte",
             "Writing rows beyond work_mem to a temporary file.", {0.34, kFromScrapeBenchmark});
inline constexpr Cost kSpillReadNsPerByte = cpu_cost(
    "spill_read_ns_per_byte", "ns/byte",
    "Reading rows back from that temporary file, and removing it.", {0.72, kFromScrapeBenchmark});
inline constexpr Cost kTruncateNsPerByte =
    cpu_cost("truncate_ns_per_byte", "ns/byte", "Freeing the text file's pages in a reset.",
             {0.13, "benchmarks/scrape_costs.py on a guest of an Intel Ice Lake"});

}  // namespace pgstatsim::pgss
