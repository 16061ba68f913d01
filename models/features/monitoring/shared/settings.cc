#include "models/features/monitoring/shared/settings.h"

#include <algorithm>
#include <utility>

#include "models/postgres/parameters.h"

namespace pgstatsim::monitoring {

double connections(const FeatureInputs& inputs) {
  return inputs.scenario.given_number(parameters::kClients).value_or(inputs.setup.clients);
}

double max_connections(const FeatureInputs& inputs) {
  constexpr double kDefault = 100;
  constexpr double kSpare = 20;
  return inputs.scenario.given_number(kMaxConnections)
      .value_or(std::max(kDefault, connections(inputs) + kSpare));
}

bool is_loaded(const Scenario& scenario, const Parameter& library) {
  return scenario.has(library) ? scenario.is_on(library) : scenario.has_from_user(library.name);
}

std::vector<std::string> rates_below(double rate) {
  std::vector<std::string> rates;
  for (const char* lower :
       {"0.9", "0.8",  "0.7",  "0.6",  "0.5",  "0.4",  "0.3",   "0.25",  "0.2",   "0.15",
        "0.1", "0.07", "0.05", "0.03", "0.02", "0.01", "0.005", "0.002", "0.001", "0.0001"}) {
    if (std::stod(lower) < rate) rates.emplace_back(lower);
  }
  return rates;
}

std::vector<std::string> thresholds_from(double least_ms) {
  std::vector<std::string> thresholds;
  for (const int ms : {1, 2, 5, 10, 20, 50, 100, 250, 500, 1000, 2000, 5000, 10'000, 60'000}) {
    if (ms >= least_ms) thresholds.push_back(std::to_string(ms));
  }
  return thresholds;
}

Dial unloading(const Parameter& library, std::string drawback) {
  return {.parameter = &library,
          .values = {"off"},
          .drawback = std::move(drawback),
          .takes = "restart",
          .action = "remove " + std::string(library.name) + " from the preloaded libraries"};
}

}  // namespace pgstatsim::monitoring
