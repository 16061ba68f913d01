#pragma once

#include "analysis/predict/anchor.h"

namespace pgstatsim {

/// Solves for what the scenario's measured figures imply: the own work from a throughput or a CPU
/// share, the wait from those and the sessions, and the distinct ratio from a dealloc rate. Throws
/// InputError.
Anchor find_anchor(const Scenario& scenario, const Context& context, const Effort& effort = {});

/// For a real server whose machine nobody has named.
std::string default_machine_warning(const std::string& machine);

/// The scenario with the anchor's distinct ratio and wait, unless it has its own, and at the load
/// that is asked about.
Scenario with_solved(Scenario scenario, const Anchor& anchor);

}  // namespace pgstatsim
