#pragma once

#include "models/engines/analytic/visits.h"
#include "models/resources/load.h"

namespace pgstatsim {

/// Adds what `visits` cost under `load`. Each resource's queue is solved once, for all who use it.
void solve_queues(const Visits& visits, const Load& load, Demand& demand);

}  // namespace pgstatsim
