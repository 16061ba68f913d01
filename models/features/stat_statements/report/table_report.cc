#include "models/features/stat_statements/report/table_report.h"

#include <algorithm>

#include "models/features/stat_statements/module/accounts.h"
#include "models/features/stat_statements/report/figures.h"

namespace pgstatsim::pgss {
namespace {

/// The dump starts with a magic number and a count, and with a text file also with the version.
constexpr double kOldDumpHeaderBytes = 8;
constexpr double kDumpHeaderBytes = 12;

/// What an entry with an inline text has in the dump beside its counters and that text.
constexpr double kOldDumpEntryBytes = 19;

/// From version 14 the dump ends with the two figures of the info view.
constexpr double kInfoViewBytes = 16;

constexpr double kTextMemoryBytes = 64.0 * 1024 * 1024;

double dump_file_bytes(const Module& module, double entries, double record_bytes) {
  const VersionRules& rules = module.setup.rules;
  if (module.has_inline_texts) {
    return kOldDumpHeaderBytes + (entries * (rules.counter_bytes + kOldDumpEntryBytes)) +
           record_bytes;
  }
  return kDumpHeaderBytes + (entries * module.entry_bytes) + record_bytes +
         (rules.jumbles_in_core ? kInfoViewBytes : 0);
}

void warn_of_redesign(const Module& module, const TableActivity& table, Report& report) {
  report.warnings.emplace_back(
      "design pg20 follows a patch that may still change, and only eight of its runs have checked "
      "it; the interval is that of the unchanged pg_stat_statements, so measure the patch before "
      "you quote it");
  if (module.text_storage != TextStorage::kMemory || table.record_bytes <= kTextMemoryBytes) return;
  report.warnings.emplace_back(
      "the texts need more than the 64 MB of query_text_memory, beyond which new queries go "
      "unrecorded; the figures hold only if you raise it");
}

void add_losses(const Module& module, const TableActivity& table, Report& report) {
  double sent_bytes = 0;
  double kept_bytes = 0;
  double counts_per_statement = 1e-300;
  for (std::size_t index = 0; const QueryGroup& group : module.setup.workload.groups) {
    const KeyTraffic& traffic = module.traffic.groups[index++];
    sent_bytes += group.calls_per_transaction * stored_text_bytes(group, module.setup.rules);
    kept_bytes += group.calls_per_transaction * traffic.text_bytes;
    counts_per_statement += traffic.calls_per_statement * traffic.counts_per_call;
  }
  const Design& design = module.design;
  const double skipped_share =
      std::min(1.0, table.lost_counts_per_statement / counts_per_statement);
  report[figures::kLostCallsPct] = 100 * (1 - (design.sample_rate * (1 - skipped_share)));
  report[figures::kLostTextPct] = 100 * (1 - (kept_bytes / sent_bytes));
  report[figures::kStatsDelayMs] = design.flush_interval_ns / 1e6;
  if (design.is_stock) return;
  if (design.is_redesign) {
    warn_of_redesign(module, table, report);
    return;
  }
  report.warnings.emplace_back(
      "this design is unvalidated, since no run of it was measured; the interval is that of the "
      "unchanged pg_stat_statements, so measure the patch before you quote it");
  if (design.entry_lock == Design::EntryLock::kAtomics) {
    report.warnings.emplace_back(
        "with atomics the counters in one row of the view may be inconsistent with each other, and "
        "stddev needs another formula");
  }
}

}  // namespace

void add_figures(const Module& module, const TableActivity& table, Report& report) {
  report[figures::kMissRatio] = table.miss_ratio;
  report[figures::kDeallocsPerS] = table.evictions_per_statement * table.statements_per_s;
  report[figures::kCompactionsPerS] = table.compactions_per_statement * table.statements_per_s;
  report[figures::kEvictionPauseMs] = table.eviction_pause_ns / 1e6;
  report[figures::kCompactionPauseMs] = table.compaction_pause_ns / 1e6;
  report[figures::kEntries] = table.entries;
  report[figures::kTextFilePeakBytes] = table.file_peak_bytes;
  report[figures::kTextFileGrowthBytesPerS] =
      table.appended_bytes_per_statement * table.statements_per_s;
  report[figures::kDumpFileBytes] = dump_file_bytes(module, table.entries, table.record_bytes);
  report[figures::kSharedMemoryBytes] =
      module.shared_memory_bytes() +
      (module.text_storage == TextStorage::kMemory ? table.record_bytes : 0);
  add_losses(module, table, report);
}

void report_steady_state(const Module& module, const SteadyState& steady, Outcome& outcome) {
  const double statements = module.setup.workload.statements_per_transaction();
  const auto pause_ns = [&](const Cause& cause, double per_statement) {
    return per_statement > 0 ? outcome.per_transaction.cpu_ns(&cause) / statements / per_statement
                             : 0;
  };
  add_figures(
      module,
      {.statements_per_s = outcome.tps * statements,
       .miss_ratio = steady.miss_ratio,
       .evictions_per_statement = steady.evictions_per_statement,
       .compactions_per_statement = steady.compactions_per_statement,
       .eviction_pause_ns = pause_ns(kEviction, steady.evictions_per_statement),
       .compaction_pause_ns = pause_ns(kCompaction, steady.compactions_per_statement),
       .entries = steady.entries,
       .file_peak_bytes = steady.file_peak_bytes,
       .record_bytes = steady.record_bytes,
       .appended_bytes_per_statement = steady.appended_bytes_per_statement,
       .lost_counts_per_statement = outcome.counts_per_transaction.of(kLostCounts) / statements},
      outcome.report);
}

}  // namespace pgstatsim::pgss
