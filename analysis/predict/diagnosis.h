#pragma once

#include <string>

#include "models/feature/outcome.h"
#include "models/postgres/setup.h"

namespace pgstatsim {

/// The points of throughput that each cause takes from a server that would do `bare_tps` without
/// statistics. They sum to its loss.
///
/// A wait costs only as far as it leaves vCPUs idle, which is why a wait share can be huge while
/// next to nothing is lost.
ByCause loss_points(const Setup& setup, const Outcome& outcome, double bare_tps);

/// One sentence on the largest of `points`.
std::string describe_bottleneck(const ByCause& points);

}  // namespace pgstatsim
