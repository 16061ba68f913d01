#include "models/features/stat_statements/report/figures.h"

#include <algorithm>

namespace pgstatsim::pgss {
namespace {

/// A header, each entry with its text, and from 14 the figures of the info view.
double dump_file_bytes(const Module& module, double entries, double record_bytes) {
  const VersionRules& rules = module.setup.rules;
  if (!module.has_text_file) return 8 + (entries * (rules.counter_bytes + 19)) + record_bytes;
  return 12 + (entries * module.entry_bytes) + record_bytes + (rules.jumbles_in_core ? 16 : 0);
}

void add_losses(const Module& module, const TableActivity& table, Report& report) {
  double sent_bytes = 0;
  double kept_bytes = 0;
  for (std::size_t index = 0; const QueryGroup& group : module.setup.workload.groups) {
    sent_bytes += group.calls_per_transaction * group.text_bytes;
    kept_bytes += group.calls_per_transaction * module.traffic.groups[index++].text_bytes;
  }
  const Design& design = module.design;
  report.figures.insert({
      {"lost_calls_pct", 100 * (1 - (design.sample_rate * (1 - table.skipped_share)))},
      {"lost_text_pct", 100 * (1 - (kept_bytes / sent_bytes))},
      {"stats_delay_ms", design.flush_interval_ns / 1e6},
  });
  if (design.is_stock) return;
  report.warnings.emplace_back(
      "this design is unvalidated, since no run of it was measured; the interval is the stock "
      "module's, so measure the patch before you quote it");
  if (design.entry_lock == Design::EntryLock::kAtomics) {
    report.warnings.emplace_back(
        "with atomics a row's counters may not fit each other, and stddev needs another formula");
  }
}

}  // namespace

void add_figures(const Module& module, const TableActivity& table, Report& report) {
  report.figures.insert({
      {"miss_ratio", table.miss_ratio},
      {"deallocs_per_s", table.evictions_per_statement * table.statements_per_s},
      {"compactions_per_s", table.compactions_per_statement * table.statements_per_s},
      {"eviction_pause_ms", table.eviction_pause_ns / 1e6},
      {"compaction_pause_ms", table.compaction_pause_ns / 1e6},
      {"entries", table.entries},
      {"text_file_peak_bytes", table.file_peak_bytes},
      {"text_file_growth_bytes_per_s", table.appended_bytes_per_statement * table.statements_per_s},
      {"dump_file_bytes", dump_file_bytes(module, table.entries, table.record_bytes)},
      {"shared_memory_bytes", module.shared_memory_bytes()},
  });
  add_losses(module, table, report);
}

}  // namespace pgstatsim::pgss
