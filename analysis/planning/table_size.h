#pragma once

#include <optional>
#include <vector>

#include "analysis/planning/harms.h"

namespace pgstatsim::planning {

struct TableSize {
  int max = 0;
  Prediction prediction;
};

/// Round sizes from 100 to the limit, by the analytic model.
std::vector<TableSize> scan_table_sizes(const WhatIf& server);

/// To two digits, and confirmed by the scenario's own model. None if no max meets the budget.
std::optional<TableSize> smallest_max_within(const WhatIf& server,
                                             const std::vector<TableSize>& scan, double loss_pct,
                                             std::optional<double> pause_ms);

}  // namespace pgstatsim::planning
