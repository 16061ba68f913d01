#include "models/machine/machine.h"

namespace pgstatsim {

sim::Topology Machine::topology(int cores) const {
  sim::Topology result{.vcpus = cores,
                       .threads_per_core = threads_per_core,
                       .vcpus_per_complex = vcpus_per_complex,
                       .vcpus_per_socket = vcpus_per_socket};
  apply_costs(costs, result);
  return result;
}

sim::SchedulerCosts scheduler_costs(const Costs& costs) {
  return {.context_switch = sim::from_ns(costs.context_switch_ns),
          .idle_wake = sim::from_ns(costs.idle_wake_ns),
          .time_slice = sim::from_ns(costs.time_slice_ns),
          .wake_preemption_chance = costs.wake_preemption_chance,
          .deep_idle_wake = sim::from_ns(costs.deep_idle_wake_ns),
          .deep_idle_after = sim::from_ns(costs.deep_idle_after_ns)};
}

void apply_costs(const Costs& costs, sim::Topology& topology) {
  topology.sibling_transfer_ns = costs.sibling_transfer_ns;
  topology.complex_transfer_ns = costs.complex_transfer_ns;
  topology.socket_transfer_ns = costs.socket_transfer_ns;
  topology.cross_socket_transfer_ns = costs.cross_socket_transfer_ns;
  topology.smt_factor = 1 + costs.smt_slowdown;
}

}  // namespace pgstatsim
