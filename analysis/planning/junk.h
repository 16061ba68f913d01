#pragma once

#include "analysis/planning/what_if.h"

namespace pgstatsim::planning {

/// The share of the table's entries that differ from others only in something incidental, and
/// crowd real queries out. Entries of a kind that is no longer recorded, or is merged, do not
/// count.
double junk_pct(const WhatIf& server, const Overrides& changes);

}  // namespace pgstatsim::planning
