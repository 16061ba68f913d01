#include "analysis/planning/headroom.h"

#include <algorithm>
#include <cmath>

#include "models/postgres/parameters.h"

namespace pgstatsim::planning {

Scaling scan_core_counts(const WhatIf& server) {
  const double clients_per_core =
      static_cast<double>(server.setup().clients) / server.setup().topology.vcpus;
  Scaling scaling;
  for (const int cores : {1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384}) {
    const double clients = std::clamp(clients_per_core * cores, 1.0, parameters::kClients.max);
    const Prediction prediction = server.estimated(
        {{"cores", std::to_string(cores)}, {"clients", std::to_string(std::lround(clients))}});
    const CoreCount point{.cores = cores,
                          .baseline_tps = figure_of(prediction, "baseline_capacity_tps"),
                          .tps = figure_of(prediction, "capacity_tps")};
    if (!scaling.knee && !scaling.curve.empty()) {
      const CoreCount& last = scaling.curve.back();
      const double possible_gain = std::log(point.baseline_tps / last.baseline_tps);
      if (possible_gain > 0.05 && std::log(point.tps / last.tps) < possible_gain / 2) {
        scaling.knee = last;
      }
    }
    scaling.curve.push_back(point);
  }
  return scaling;
}

}  // namespace pgstatsim::planning
