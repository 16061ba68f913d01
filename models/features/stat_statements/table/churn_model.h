#pragma once

#include "models/features/stat_statements/table/traffic.h"

namespace pgstatsim::pgss {

/// The table's steady state by formula, in O(groups). docs/analytic.md derives it.
Churn expected_churn(const Traffic& traffic);

}  // namespace pgstatsim::pgss
