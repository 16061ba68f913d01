#pragma once

#include <cstdint>
#include <vector>

#include "models/accounts/tally.h"
#include "models/machine/machine.h"
#include "models/postgres/two_states.h"
#include "models/resources/spinlock_fight.h"
#include "sim/cpu.h"

namespace pgstatsim {

/// Keeps spinlocks in one of their two states, so that a short run can measure it.
struct Steering {
  enum class Towards : std::uint8_t { kNeither, kCalm, kCollapse };

  Towards towards = Towards::kNeither;
  TwoStates states = {};
};

/// The simulated machine that workers run on, and the tally that they all write to.
struct Host {
  /// Random streams below this number belong to the clients.
  static constexpr std::uint64_t kFirstStream = std::uint64_t{1} << 32U;

  Host(Costs machine_costs, const sim::Topology& topology, const sim::SchedulerCosts& scheduler,
       std::uint64_t seed)
      : costs(std::move(machine_costs)),
        mean_transfer_ns(topology.mean_transfer_ns(topology.vcpus)),
        fight_ns(fight_ns_by_spinners(costs, topology, topology.vcpus)),
        lot_seed(sim::Random(seed, kFirstStream + 2)()),
        random(seed, kFirstStream),
        cpu(simulation, topology, scheduler, sim::Random(seed, kFirstStream + 1)) {}

  Account account(const Cause& cause, const Resource* waited_for = nullptr) {
    return tally.usage.open(cause, waited_for);
  }

  Costs costs;
  double mean_transfer_ns;        ///< Between any two vCPUs.
  double any_transfer_ns = 0;     ///< Of a line that any backend may have used last.
  double resume_ns = 0;           ///< After a sleep.
  bool has_atomic_lwlock = true;  ///< As from version 9.5.
  int sleepers = 0;               ///< On their semaphores.
  double cold_factor = 1;         ///< On the own work, from backends that share a core.
  int spinners = 0;
  int spin_sleepers = 0;
  std::vector<double> fight_ns;  ///< By the spinners at one lock.
  Steering steering = {};
  std::uint64_t lot_seed;
  sim::Random random;
  sim::Simulation simulation;
  sim::Cpu cpu;
  Tally tally;
};

}  // namespace pgstatsim
