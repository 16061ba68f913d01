#pragma once

#include "analysis/planning/headroom.h"
#include "analysis/planning/remedies.h"

namespace pgstatsim::planning {

/// docs/advise.md explains every part.
struct Advice {
  std::string diagnosis;  ///< The cause of the worst finding, not_this_module, or unknown.
  Prediction now;
  int max = 0;
  std::vector<Finding> findings;
  std::optional<Census> census;
  std::optional<double> tracked_keys;
  std::vector<Remedy> remedies;
  std::vector<TableSize> by_max;
  std::optional<TableSize> smallest_max;  ///< Within the budget, if there is one.
  Scaling scaling;
  std::optional<double> rate_tps;
  std::vector<std::string> warnings;
};

/// Throws InputError.
Advice advise(const Scenario& scenario, const Budget& budget, const Context& context);

}  // namespace pgstatsim::planning
