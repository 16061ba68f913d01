#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "analysis/predict/predict.h"

namespace pgstatsim::planning {

/// Below capacity no throughput is lost, and what a cause does is to add time.
enum class Whole : std::uint8_t { kThroughputAtFullLoad, kTimeAtThisLoad };

struct TimeShare {
  std::string_view cause;  ///< eviction, compaction, readers, hot_entry or bookkeeping.
  double pct = 0;
  double clocks_pct = 0;  ///< The part of it that reads the clock.
};

/// All zero for a feature that is off.
BillLine bill_line(const Prediction& prediction, std::string_view feature);
double pct_of(const BillLine& line, const Prediction& prediction, Whole whole);

/// What each of the module's causes takes, in that order.
std::vector<TimeShare> time_shares(const Prediction& prediction, Whole whole);

}  // namespace pgstatsim::planning
