#pragma once

#include "base/scenario.h"

namespace pgstatsim::monitor {

/// pg_stat_monitor turns query ids on, as pg_stat_statements does.
bool is_loaded(const Scenario& scenario);

}  // namespace pgstatsim::monitor
