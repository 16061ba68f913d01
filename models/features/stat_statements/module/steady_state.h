#pragma once

#include "models/features/stat_statements/module/module.h"

namespace pgstatsim::pgss {

/// The steady state in totals.
struct SteadyState {
  SteadyState(const Module& module, const Churn& churn);

  double miss_ratio = 0;            ///< Insertions a statement sent.
  double normalized_share = 0;      ///< Of the insertions, those made at parse time.
  double normalized_bytes = 0;      ///< Their texts, on average over all insertions.
  double normalized_constants = 0;  ///< Their constants beyond the first, likewise.
  double inserted_bytes = 0;        ///< The mean text of an insertion.
  double entries = 0;
  double record_bytes = 0;  ///< The live texts and plans of a full table.
  double plan_bytes_per_entry = 0;
  double plans_per_statement = 0;
  double appended_bytes_per_statement = 0;
  double live_bytes = 0;  ///< At a compaction.
  double repeated_share = 1;
  double file_peak_bytes = 0;
  double evictions_per_statement = 0;
  double compactions_per_statement = 0;
  MissShares scan_misses;  ///< Of an entry that a pass visits.
};

}  // namespace pgstatsim::pgss
