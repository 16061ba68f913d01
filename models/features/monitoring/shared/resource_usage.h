#pragma once

#include "models/features/monitoring/shared/costs.h"
#include "models/features/monitoring/shared/statements.h"

namespace pgstatsim::monitoring {

inline constexpr Cost kRusageNs =
    cpu_cost("rusage_ns", "ns", "The kernel's work for one call of getrusage.", {450, kOnIceLake});

/// Asking the kernel before a step and after it what the backend has used.
inline double resource_usage_ns(const Statements& statements, const Call& call) {
  const Costs& costs = statements.costs;
  return 2 * (costs[kSystemCallNs] + (statements.chill(call) * costs[kRusageNs]));
}

}  // namespace pgstatsim::monitoring
