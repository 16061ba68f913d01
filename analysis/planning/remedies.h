#pragma once

#include <string>
#include <vector>

#include "analysis/planning/census.h"
#include "analysis/planning/table_size.h"

namespace pgstatsim::planning {

struct Remedy {
  std::string action;
  std::string takes;  ///< reload, restart, upgrade or application_change.
  Overrides changes;
  std::string drawback = {};
  Prediction prediction = {};
  double capacity_gain_pct = 0;
};

/// Every change that might help, not yet predicted.
std::vector<Remedy> propose_remedies(const WhatIf& server, const Prediction& now,
                                     const std::optional<Census>& census,
                                     const std::vector<TableSize>& scan, const Budget& budget);

/// Predicts each, and keeps those that help, the best against `worst` first.
std::vector<Remedy> rank_remedies(std::vector<Remedy> remedies, const WhatIf& server,
                                  const Prediction& now, const Finding& worst,
                                  const Budget& budget);

}  // namespace pgstatsim::planning
