#pragma once

#include "models/features/stat_statements/stat_statements.h"

namespace pgstatsim::monitoring {

/// Whether pg_stat_statements times that group's statements already. `module` may be null.
inline bool is_timed_by(const pgss::StatStatements* module, std::size_t group) {
  return module != nullptr && module->module().paths[group].counts_execution;
}

}  // namespace pgstatsim::monitoring
