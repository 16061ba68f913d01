#pragma once

#include "models/features/monitoring/shared/costs.h"
#include "models/features/monitoring/shared/statements.h"

namespace pgstatsim::monitoring {

inline constexpr Cost kRusageNs = cpu_cost(
    "rusage_ns", "ns", "The kernel's work for one call of getrusage.", {650, kFromCalibrate});

/// Asking the kernel before a step and after it what the backend has used.
inline double resource_usage_ns(const Costs& costs, const Call& call) {
  return 2 * (costs[kSystemCallNs] + (call.call_factor * costs[kRusageNs]));
}

}  // namespace pgstatsim::monitoring
