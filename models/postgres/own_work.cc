#include "models/postgres/own_work.h"

#include <algorithm>

namespace pgstatsim {
namespace {

/// A rarer, longer statement would hardly ever be drawn, and would swamp the run when it is.
constexpr double kLongestInMeans = 200;

/// BEGIN and COMMIT share the commit between them.
constexpr double kControlStatementsPerCommit = 2;

double profile_execute_ns(const QueryGroup& group, const Costs& costs, double data_ns) {
  if (group.command == Command::kTransactionControl) {
    return costs.commit_ns / kControlStatementsPerCommit;
  }
  if (group.command == Command::kCopyData) return group.rows_written * costs.copy_row_ns;
  return costs.execute_ns + data_ns +
         (group.command == Command::kSelect ? 0 : group.rows_written * costs.write_ns);
}

Phases phases_of(const QueryGroup& group, const Setup& setup, double data_ns,
                 double contention_ns) {
  const Costs& costs = setup.machine.costs;
  Phases phases{.execute_ns = group.execute_ns.value_or(profile_execute_ns(group, costs, data_ns))};
  if (group.is_nested) return phases;
  phases.execute_ns =
      std::max(phases.execute_ns, 1.0);  // So that an anchor has something to scale.
  phases.exchange_ns = costs.socket_ns + (setup.clients_are_remote ? 0 : costs.client_ns);
  phases.exchange_ns += contention_ns;
  if (setup.parses(group)) {
    phases.parse_ns = (costs.parse_ns * group.tree_size) +
                      (costs.scan_ns_per_byte * group.text_bytes) +
                      (setup.protocol == Protocol::kSimple ? 0 : costs.extended_protocol_ns);
  }
  if (setup.plans(group)) phases.plan_ns = costs.plan_ns * group.tree_size;
  return phases;
}

Phases mean_of(const std::vector<Phases>& by_group, const Setup& setup) {
  Phases mean;
  for (std::size_t index = 0; index < by_group.size(); ++index) {
    const double share = setup.calls_per_statement(setup.workload.groups[index]);
    mean.exchange_ns += share * by_group[index].exchange_ns;
    mean.parse_ns += share * by_group[index].parse_ns;
    mean.plan_ns += share * by_group[index].plan_ns;
    mean.execute_ns += share * by_group[index].execute_ns;
  }
  return mean;
}

/// Spreads the time of the longest statements over all, which keeps the mean.
void flatten_extremes(std::vector<Phases>& by_group, const Setup& setup) {
  const Phases before = mean_of(by_group, setup);
  for (Phases& phases : by_group) {
    phases.execute_ns = std::min(phases.execute_ns, kLongestInMeans * before.total_ns());
  }
  const double cut_ns = before.execute_ns - mean_of(by_group, setup).execute_ns;
  for (std::size_t index = 0; index < by_group.size(); ++index) {
    if (!setup.workload.groups[index].is_nested) by_group[index].execute_ns += cut_ns;
  }
}

}  // namespace

OwnWork::OwnWork(const Setup& setup, double scale) {
  const Costs& costs = setup.machine.costs;
  const double data_ns = costs.data_lines * setup.caches().data_miss_shares({}).latency_ns(costs);
  const double contention_ns = costs.transfers_per_busy_vcpu * (setup.busy_vcpus() - 1) *
                               setup.topology.mean_transfer_ns(setup.busy_vcpus());
  for (const QueryGroup& group : setup.workload.groups) {
    by_group.push_back(phases_of(group, setup, data_ns, contention_ns));
  }
  flatten_extremes(by_group, setup);
  for (Phases& phases : by_group) phases = phases.scaled(scale);
  mean = mean_of(by_group, setup);
}

}  // namespace pgstatsim
