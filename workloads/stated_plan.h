#pragma once

#include <optional>

#include "workloads/workload.h"

namespace pgstatsim {

/// What EXPLAIN ANALYZE has shown of one statement.
struct StatedPlan {
  PlanSize size;
  double execute_ns = 0;
  std::optional<double> blocks = std::nullopt;  ///< These two come with the option BUFFERS.
  std::optional<double> file_calls = std::nullopt;
};

/// Gives the plan to the queries of an export that touch about as many blocks or take about as
/// long, or else to the nearest. Where the view has not timed the queries, it stands for all.
void apply_plan(const StatedPlan& plan, Workload& workload);

}  // namespace pgstatsim
