#pragma once

#include <string_view>
#include <vector>

#include "analysis/predict/predict.h"
#include "models/features/stat_statements/report/figures.h"

namespace pgstatsim::planning {

/// A time for which statements wait for the module, and how often it comes.
struct Pause {
  std::string_view cause;
  double ms = 0;  ///< Zero if it comes less than monthly.
  std::optional<double> every_s = std::nullopt;
};

/// One for each cause: eviction, compaction and readers.
std::vector<Pause> pauses_of(const Prediction& prediction);

Pause longest_pause(const Prediction& prediction);

}  // namespace pgstatsim::planning
