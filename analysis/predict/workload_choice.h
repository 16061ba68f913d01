#pragma once

#include <string>
#include <vector>

#include "analysis/inference/exported_workload.h"
#include "models/postgres/setup.h"

namespace pgstatsim {

std::vector<std::string> built_in_workloads();

/// Fills in the workload and its data, once `setup` has its clients. Throws InputError.
void choose_workload(const Scenario& scenario, const Context& context, Guess guess, Setup& setup);

}  // namespace pgstatsim
