#pragma once

#include <cstdint>

#include "models/machine/machine.h"
#include "models/resources/tally.h"
#include "sim/cpu.h"

namespace pgstatsim {

/// The simulated machine that workers run on, and the tally that they all write to.
struct Host {
  /// Random streams below this number belong to the clients.
  static constexpr std::uint64_t kFirstStream = std::uint64_t{1} << 32U;

  Host(const Costs& machine_costs, const sim::Topology& topology,
       const sim::SchedulerCosts& scheduler, std::uint64_t seed)
      : costs(machine_costs),
        mean_transfer_ns(topology.mean_transfer_ns(topology.vcpus)),
        random(seed, kFirstStream),
        cpu(simulation, topology, scheduler, sim::Random(seed, kFirstStream + 1)) {}

  Costs costs;
  double mean_transfer_ns;     ///< Between any two vCPUs.
  double cache_refill_ns = 0;  ///< After a sleep.
  int sleepers = 0;            ///< On their semaphores.
  sim::Random random;
  sim::Simulation simulation;
  sim::Cpu cpu;
  Tally tally;
};

}  // namespace pgstatsim
