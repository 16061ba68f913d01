#include "models/features/monitoring/shared/plan_nodes.h"

#include <algorithm>

#include "models/features/monitoring/shared/costs.h"

namespace pgstatsim::monitoring {
namespace {

/// A scan may pass on none of a block's rows, or all. Each row takes at least so long.
struct Density {
  double rows_per_block;
  double ns_per_row;
};

Density density_for(Guess guess) {
  if (guess == Guess::kMild) return {.rows_per_block = 0, .ns_per_row = 1e9};
  if (guess == Guess::kHarsh) return {.rows_per_block = 200, .ns_per_row = 60};
  return {.rows_per_block = 20, .ns_per_row = 500};
}

/// A lookup by key goes through an index's levels to the table.
constexpr double kBlocksPerLookup = 4;

/// Without block counts, time alone shows little: most of it may be in anything else.
constexpr double kLikelyNsPerRow = 3000;

constexpr double kTextBytesPerNode = 80;
constexpr double kTextBytesPerPlan = 17;
constexpr double kTextBytesPerLevel = 8;
constexpr double kTextBytesPerListedConstant = 4;

/// WAL has four counters, and buffers have sixteen.
constexpr double kWalShareOfBuffers = 0.25;

/// The rows that nodes pass on and the statement does not return.
double hidden_rows(const Call& call, Guess guess) {
  const QueryGroup& group = call.group;
  const Density density = density_for(guess);
  const double cpu_ns = group.timed_cpu_ns() + call.unexplained_ns;
  if (!group.execution.blocks) {
    return cpu_ns / (guess == Guess::kLikeliest ? kLikelyNsPerRow : density.ns_per_row);
  }
  const double scanned_blocks = *group.execution.blocks -
                                (kBlocksPerLookup * std::max(group.shape.tables, 1.0)) -
                                (group.shape.tables * group.execution.rows);
  const double rows = std::max(scanned_blocks, 0.0) * density.rows_per_block;
  return group.execute_ns && !group.is_nested ? std::min(rows, cpu_ns / density.ns_per_row) : rows;
}

}  // namespace

PlanSize plan_of(const Call& call, const Setup& setup) {
  const Execution& execution = call.group.execution;
  if (execution.plan) return *execution.plan;
  const Shape& shape = call.group.shape;
  const double hidden =
      execution.inner_rows > 0 ? 0 : hidden_rows(call, setup.guess_for(kPlanDoubt));
  // A scan for each table, a join between each two, and a node that writes or sums up.
  const double passing_nodes = std::max((2 * shape.tables) - 1, 1.0);
  const double nodes =
      passing_nodes + (call.group.command == Command::kWrite || hidden >= 10 ? 1 : 0);
  const double depths = nodes * std::min((nodes - 1) / 3.5, 8.0);
  const double comparisons =
      shape.constants - shape.listed_constants + std::min(shape.listed_constants, 1.0);
  return {.nodes = nodes,
          .node_calls = nodes + (passing_nodes * execution.rows) + execution.inner_rows + hidden,
          .predicates = std::clamp(shape.tables - 1 + comparisons, 0.0, 2 * shape.tables),
          .text_bytes = kTextBytesPerPlan + (kTextBytesPerNode * nodes) +
                        (kTextBytesPerLevel * depths) +
                        (kTextBytesPerListedConstant * shape.listed_constants),
          .depths = depths};
}

double instrumenting_ns(const Statements& statements, const Call& call, NodeCounters counters) {
  const Costs& costs = statements.costs;
  const PlanSize plan = plan_of(call, statements.setup);
  const double call_ns = costs[kNodeCallNs] +
                         (counters.time ? costs[kNodeTimingNs] + (2 * costs.clock_read_ns) : 0) +
                         (costs[kNodeBuffersNs] *
                          ((counters.buffers ? 1 : 0) + (counters.wal ? kWalShareOfBuffers : 0)));
  return (plan.nodes * statements.hook_chill(call) * costs[kNodeSetupNs]) +
         (plan.node_calls * call_ns);
}

}  // namespace pgstatsim::monitoring
