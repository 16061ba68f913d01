#include "workloads/stated_plan.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace pgstatsim {
namespace {

/// EXPLAIN is often a session's first statement, and may spend this much on cold caches.
constexpr double kColdStartNs = 200'000;

/// Queries within a factor of two of the nearest are as near.
constexpr double kAlikeLogDistance = std::numbers::ln2;

bool has_a_plan(const QueryGroup& group) { return !group.is_nested && group.has_plan(); }

double log_distance(const StatedPlan& plan, const QueryGroup& group) {
  if (plan.blocks && group.execution.blocks) {
    return std::abs(std::log1p(*plan.blocks) - std::log1p(*group.execution.blocks));
  }
  if (!group.execute_ns) return 0;
  return std::abs(std::log((plan.execute_ns + kColdStartNs) / (*group.execute_ns + kColdStartNs)));
}

}  // namespace

void apply_plan(const StatedPlan& plan, Workload& workload) {
  double nearest = std::numeric_limits<double>::infinity();
  for (const QueryGroup& group : workload.groups) {
    if (has_a_plan(group)) nearest = std::min(nearest, log_distance(plan, group));
  }
  for (QueryGroup& group : workload.groups) {
    if (!has_a_plan(group) || log_distance(plan, group) > nearest + kAlikeLogDistance) continue;
    Execution& execution = group.execution;
    execution.plan = plan.size;
    execution.inner_rows = std::max(plan.size.node_calls - (2 * plan.size.nodes), 0.0);
    // The view has counted many calls, and the plan only one.
    if (!execution.file_calls) execution.file_calls = plan.file_calls;
    if (!group.execute_ns && plan.execute_ns > 2 * kColdStartNs) {
      group.execute_ns = plan.execute_ns - kColdStartNs;
      execution.is_timed_by_plan = true;
    }
  }
}

}  // namespace pgstatsim
