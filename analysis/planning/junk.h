#pragma once

#include "analysis/planning/what_if.h"

namespace pgstatsim::planning {

/// The share of the table's entries that differ from others only in something incidental, and
/// crowd real queries out. Entries of a kind that is no longer recorded, or is merged, do not
/// count. `changed` is the server's scenario, with a remedy or without.
double junk_pct(const WhatIf& server, const Scenario& changed);

}  // namespace pgstatsim::planning
