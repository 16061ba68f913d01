#pragma once

#include <string>
#include <vector>

#include "models/context.h"
#include "models/scenario.h"
#include "models/timeline.h"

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
