#pragma once

#include <string>

#include "pgstatsim/predict.h"

namespace pgstatsim::planning {

/// The longest that a statement waits for the module, of the pauses that come at least hourly.
double longest_pause_ms(const Prediction& prediction);
double eviction_pause_ms(const Prediction& prediction);
double compaction_pause_ms(const Prediction& prediction);
double scrape_stall_ms(const Prediction& prediction);

/// 0 where the prediction lacks it.
double figure_of(const Prediction& prediction, const std::string& name);

}  // namespace pgstatsim::planning
