#pragma once

#include <string>
#include <vector>

#include "analysis/planning/harms.h"

namespace pgstatsim::planning {

/// What one cause does to the server at its load.
struct Finding {
  std::string cause;    ///< eviction, compaction, readers, hot_entry, bookkeeping or a monitor.
  double time_pct = 0;  ///< Of throughput at full load, or else of the transactions' time.
  double pause_ms = 0;
  bool is_notable = false;
};

/// One for each cause of `harms`, the worst first.
std::vector<Finding> find_causes(std::vector<Harm> harms, const Prediction& prediction);

}  // namespace pgstatsim::planning
