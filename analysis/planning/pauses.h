#pragma once

#include "analysis/predict/predict.h"
#include "models/features/stat_statements/report/figures.h"

namespace pgstatsim::planning {

/// The longest that a statement waits for the module, of the pauses that come at least hourly.
double longest_pause_ms(const Prediction& prediction);
double eviction_pause_ms(const Prediction& prediction);
double compaction_pause_ms(const Prediction& prediction);
double scrape_stall_ms(const Prediction& prediction);

}  // namespace pgstatsim::planning
