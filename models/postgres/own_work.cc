#include "models/postgres/own_work.h"

#include <algorithm>
#include <cmath>

namespace pgstatsim {
namespace {

/// BEGIN and COMMIT share the commit between them.
constexpr double kControlStatementsPerCommit = 2;

/// Of an execution by key, the view does not time binding, or starting and ending the executor.
constexpr double kUntimedShareOfExecution = 0.5;

/// A query without a table has no paths to weigh, and takes this share of a plan for one.
constexpr double kPlanShareWithoutTable = 0.2;

/// Further statements of a round trip need no system call, but still have their messages.
constexpr double kMessagesShareOfExchange = 0.1;

double profile_execute_ns(const QueryGroup& group, const Costs& costs, double data_ns) {
  if (group.command == Command::kTransactionControl) {
    return costs.commit_ns / kControlStatementsPerCommit;
  }
  if (group.command == Command::kCopyData) return group.rows_written * costs.copy_row_ns;
  const Shape& shape = group.shape;
  const double evaluated_nodes = std::max(shape.extra_nodes() - shape.listed_constants, 0.0);
  return (std::max(shape.tables, 1.0) * (costs.execute_ns + data_ns)) +
         (evaluated_nodes * costs.execute_ns_per_node) +
         (group.execution.inner_rows * costs.execute_ns_per_row) +
         (group.command == Command::kSelect ? 0 : group.rows_written * costs.write_ns);
}

double profile_plan_ns(const Shape& shape, const Costs& costs) {
  return (costs.plan_ns * std::max(shape.tables, kPlanShareWithoutTable)) +
         (costs.plan_ns_per_node * shape.extra_nodes()) + (costs.join_step_ns * shape.join_steps);
}

Phases phases_of(const QueryGroup& group, const Setup& setup, double data_ns,
                 double contention_ns) {
  const Costs& costs = setup.machine.costs;
  const double warmth = std::lerp(1.0, costs.warm_work_share, setup.warm_share(group));
  Phases phases{.execute_ns = setup.timed_cpu_factor * group.timed_cpu_ns(),
                .wait_ns = group.wait_ns()};
  if (!group.execute_ns) {
    phases.execute_ns = warmth * profile_execute_ns(group, costs, data_ns);
  } else if (!group.is_nested && !group.is_utility()) {
    phases.execute_ns +=
        warmth * kUntimedShareOfExecution * costs.execute_ns * std::max(group.shape.tables, 1.0);
  }
  if (group.is_nested) return phases;
  // An anchor must have something to scale.
  phases.execute_ns = std::max(phases.execute_ns, 1.0);
  phases.exchange_ns = (costs.socket_ns + (setup.clients_are_remote ? 0 : costs.client_ns)) *
                       std::lerp(1.0, kMessagesShareOfExchange, setup.warm_share(group));
  phases.exchange_ns += contention_ns;
  if (setup.parses(group)) {
    phases.parse_ns =
        warmth *
        (group.shape.cost_ns(costs.parse_ns, costs.parse_ns_per_node) +
         (costs.scan_ns_per_byte * std::min<double>(group.text_bytes, setup.most_sent_bytes)) +
         (setup.protocol == Protocol::kSimple ? 0 : costs.extended_protocol_ns));
  }
  if (group.plan_ns) {
    phases.plan_ns = setup.timed_cpu_factor * *group.plan_ns;
  } else if (setup.plans(group)) {
    phases.plan_ns = warmth * profile_plan_ns(group.shape, costs);
  }
  return phases;
}

}  // namespace

OwnWork::OwnWork(const Setup& setup, double scale) {
  const Costs& costs = setup.machine.costs;
  const double data_ns = costs.data_lines * setup.caches().data_miss_shares({}).latency_ns(costs);
  contention_ns = costs.transfers_per_busy_vcpu * (setup.busy_vcpus() - 1) *
                  setup.topology.mean_transfer_ns(setup.busy_vcpus());
  double cpu_ns = 0;
  double timed_ns = 0;
  for (const QueryGroup& group : setup.workload.groups) {
    const Phases unscaled = phases_of(group, setup, data_ns, contention_ns);
    const Phases& phases = by_group.emplace_back(unscaled.scaled(scale));
    const double share = setup.calls_per_statement(group);
    cpu_ns += share * unscaled.cpu_ns();
    timed_ns += share * setup.timed_cpu_factor * (group.timed_cpu_ns() + group.plan_ns.value_or(0));
    mean.exchange_ns += share * phases.exchange_ns;
    mean.parse_ns += share * phases.parse_ns;
    mean.plan_ns += share * phases.plan_ns;
    mean.execute_ns += share * phases.execute_ns;
    mean.wait_ns += share * phases.wait_ns;
    waiting_share += phases.wait_ns > 0 ? share : 0;
  }
  contention_ns = Phases{.exchange_ns = contention_ns}.scaled(scale).exchange_ns;
  untimed_share = std::max(1 - (timed_ns / cpu_ns), 0.0);
}

}  // namespace pgstatsim
