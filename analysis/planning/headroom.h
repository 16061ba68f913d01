#pragma once

#include <optional>
#include <vector>

#include "analysis/planning/what_if.h"

namespace pgstatsim::planning {

struct CoreCount {
  int cores = 0;
  double baseline_tps = 0;
  double tps = 0;
};

/// Capacity as cores and clients grow together, by the analytic model.
struct Scaling {
  std::vector<CoreCount> curve;

  /// From here on, more cores bring under half of what they would without statistics.
  std::optional<CoreCount> knee;
};

Scaling scan_core_counts(const WhatIf& server);

}  // namespace pgstatsim::planning
