#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "workloads/workload.h"

namespace pgstatsim {

std::vector<std::string_view> ddl_loop_names();

/// Each loop makes an object and drops it again, with a commit after every statement. `version` is
/// a major one, such as 9.6 or 18.
std::optional<Workload> ddl_loop(std::string_view name, double version);

}  // namespace pgstatsim
