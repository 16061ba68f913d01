#pragma once

#include <cstdint>

#include "analysis/inputs/context.h"
#include "models/feature/feature.h"

namespace pgstatsim {

/// The scenario, with what its settings file says of the parameters that were not given.
Scenario with_settings(Scenario scenario, const Context& context);

/// Throws InputError.
Setup make_setup(const Scenario& scenario, const Context& context);

enum class Statistics : std::uint8_t { kAsGiven, kNone };

/// The features that the scenario turns on. `setup` and `context` must outlive them.
/// Throws InputError.
Features make_features(const Scenario& scenario, const Setup& setup, const Context& context,
                       Statistics statistics = Statistics::kAsGiven);

}  // namespace pgstatsim
