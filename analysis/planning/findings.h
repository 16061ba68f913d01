#pragma once

#include <string>
#include <vector>

#include "analysis/predict/predict.h"

namespace pgstatsim::planning {

/// What the user takes to be acceptable.
struct Budget {
  std::optional<double> loss_pct;
  std::optional<double> pause_ms;
};

/// What one cause does to the server at its load.
struct Finding {
  std::string cause;    ///< eviction, compaction, readers, hot_entry or bookkeeping.
  double time_pct = 0;  ///< Of throughput at full load, or else of the transactions' time.
  double pause_ms = 0;
  bool is_notable = false;
  bool is_pause_worse = false;  ///< Than the time, each against what is notable.
};

/// The worst first.
std::vector<Finding> find_causes(const Prediction& prediction, const Budget& budget);

/// Pauses from this length on are notable.
double notable_pause_ms(const Budget& budget);

}  // namespace pgstatsim::planning
