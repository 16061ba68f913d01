#include "analysis/planning/headroom.h"

#include <algorithm>
#include <cmath>

#include "models/postgres/parameters.h"

namespace pgstatsim::planning {

namespace {

/// Where even a server without statistics hardly gains from more cores, the module is not to blame.
constexpr double kLeastLogGain = 0.05;
constexpr double kKneeShareOfGain = 0.5;

}  // namespace

Scaling scan_core_counts(const WhatIf& server) {
  const double clients_per_core =
      static_cast<double>(server.setup().clients) / server.setup().topology.vcpus;
  Scaling scaling;
  for (const int cores : {1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384}) {
    const double clients = std::clamp(clients_per_core * cores, 1.0, parameters::kClients.max);
    const Prediction prediction = server.estimated(
        {{"cores", std::to_string(cores)}, {"clients", std::to_string(std::lround(clients))}});
    const CoreCount point{.cores = cores,
                          .baseline_tps = figure_of(prediction, figures::kBaseCapacityTps),
                          .tps = figure_of(prediction, figures::kCapacityTps)};
    if (!scaling.knee && !scaling.curve.empty()) {
      const CoreCount& last = scaling.curve.back();
      const double possible_gain = std::log(point.baseline_tps / last.baseline_tps);
      if (possible_gain > kLeastLogGain &&
          std::log(point.tps / last.tps) < kKneeShareOfGain * possible_gain) {
        scaling.knee = last;
      }
    }
    scaling.curve.push_back(point);
  }
  return scaling;
}

}  // namespace pgstatsim::planning
