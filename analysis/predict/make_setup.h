#pragma once

#include <cstdint>
#include <optional>

#include "analysis/inference/exported_workload.h"
#include "analysis/inputs/context.h"
#include "models/feature/feature.h"

namespace pgstatsim {

/// The scenario, with what its settings file says of the parameters that were not given.
Scenario with_settings(Scenario scenario, const Context& context);

/// Where `against` or `anchor` names another version and nothing says which the export is from,
/// takes it to be from the older.
Scenario with_export_version(Scenario scenario, const Context& context);

/// How a server differs from the scenario's own, in a search or for an interval.
struct Variation {
  Guess guess = Guess::kLikeliest;
  std::optional<int> busy_connections = std::nullopt;  ///< The others then do not count.
  std::pair<const Doubt*, Guess> doubt = {};           ///< Of a feature.
};

/// Throws InputError.
Setup make_setup(const Scenario& scenario, const Context& context, const Variation& variation = {});

enum class Statistics : std::uint8_t { kAsGiven, kNone };

/// The features that the scenario turns on. `setup` and `context` must outlive them.
/// Throws InputError.
Features make_features(const Scenario& scenario, const Setup& setup, const Context& context,
                       Statistics statistics = Statistics::kAsGiven);

}  // namespace pgstatsim
