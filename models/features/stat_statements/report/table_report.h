#pragma once

#include "models/feature/outcome.h"
#include "models/features/stat_statements/module/steady_state.h"

namespace pgstatsim::pgss {

/// What either model found about the table.
struct TableActivity {
  double statements_per_s = 0;
  double miss_ratio = 0;
  double evictions_per_statement = 0;
  double compactions_per_statement = 0;
  double eviction_pause_ns = 0;
  double compaction_pause_ns = 0;
  double entries = 0;
  double file_peak_bytes = 0;
  double record_bytes = 0;  ///< Of the live texts.
  double appended_bytes_per_statement = 0;
  double lost_counts_per_statement = 0;  ///< Because a lock was busy.
};

void add_figures(const Module& module, const TableActivity& table, Report& report);

/// The same for an outcome of the analytic model.
void report_steady_state(const Module& module, const SteadyState& steady, Outcome& outcome);

}  // namespace pgstatsim::pgss
