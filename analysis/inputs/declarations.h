#pragma once

#include <vector>

#include "base/scenario.h"
#include "models/accounts/resource.h"
#include "models/machine/costs.h"

/// What the server and all of its features declare, each in one list.
namespace pgstatsim {

const ParameterList& all_parameters();
const CostList& all_costs();
const std::vector<const Cause*>& all_causes();
const std::vector<const Resource*>& all_resources();

/// Throws InputError for an unknown name or a bad value.
Scenario scenario_of(const Overrides& values);

}  // namespace pgstatsim
