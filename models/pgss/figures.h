#pragma once

#include "models/pgss/module.h"
#include "models/report.h"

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
};

inline void add_figures(const Module& module, const TableActivity& table, Report& report) {
  report.figures.insert({
      {"miss_ratio", table.miss_ratio},
      {"deallocs_per_s", table.evictions_per_statement * table.statements_per_s},
      {"compactions_per_s", table.compactions_per_statement * table.statements_per_s},
      {"eviction_pause_ms", table.eviction_pause_ns / 1e6},
      {"compaction_pause_ms", table.compaction_pause_ns / 1e6},
      {"entries", table.entries},
      {"text_file_peak_bytes", table.file_peak_bytes},
      {"shared_memory_bytes", module.shared_memory_bytes()},
  });
}

}  // namespace pgstatsim::pgss
