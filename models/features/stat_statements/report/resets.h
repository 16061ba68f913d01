#pragma once

#include "models/feature/outcome.h"
#include "models/features/stat_statements/module/module.h"

namespace pgstatsim::pgss {

/// Turns the steady state's figures into those of a table that is emptied every `interval_s`.
///
/// The table fills as its keys are first called, and is in its steady state once it is full. The
/// throughput stays: a table that takes over a minute to fill misses too rarely to change it.
void add_resets(const Module& module, double interval_s, Outcome& outcome);

}  // namespace pgstatsim::pgss
