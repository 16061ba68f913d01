#pragma once

#include <optional>

#include "analysis/planning/what_if.h"

namespace pgstatsim::planning {

/// The rate of deallocs at the server's load from which the module takes more than `loss_pct` of
/// the capacity, by the analytic model. It is 0 if it does so without any, and none if no rate
/// that this load allows is enough.
std::optional<double> alert_deallocs_per_s(const WhatIf& server, double loss_pct);

}  // namespace pgstatsim::planning
