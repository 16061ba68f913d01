#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/context.h"
#include "models/scenario.h"
#include "workloads/workload.h"

namespace pgstatsim {

struct ExportedWorkload {
  Workload workload;
  std::optional<int> max;  ///< Of the exporting server, where that is known.
  std::vector<std::string> warnings;

  std::size_t size_bytes() const { return sizeof(QueryGroup) * workload.groups.size(); }
};

/// The workload behind the scenario's export. An export shows only survivors, so queries that never
/// repeat are added until the table would have evicted as often as the info view says.
ExportedWorkload infer_workload(const Scenario& scenario, const Context& context);

}  // namespace pgstatsim
