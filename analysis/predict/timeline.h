#pragma once

#include <string>
#include <vector>

#include "analysis/inputs/context.h"
#include "base/scenario.h"
#include "models/engines/simulated/timeline.h"

namespace pgstatsim {

/// A stretch of the life of a scenario's server.
struct WatchedServer {
  Timeline timeline;
  std::string machine;
  int cores = 0;
  int clients = 0;
  std::vector<std::string> warnings;
};

/// Anchors the scenario as a prediction does, and records its server. Throws InputError.
WatchedServer watch_server(const Scenario& given, const TimelineRequest& request,
                           const Context& context);

}  // namespace pgstatsim
