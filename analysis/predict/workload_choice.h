#pragma once

#include <string>
#include <vector>

#include "analysis/inputs/context.h"
#include "models/postgres/setup.h"

namespace pgstatsim {

std::vector<std::string> built_in_workloads();

/// Fills in the workload and its data, once `setup` has its clients. Throws InputError.
void choose_workload(const Scenario& scenario, const Context& context, Setup& setup);

}  // namespace pgstatsim
