#pragma once

#include <deque>
#include <vector>

#include "analysis/inputs/context.h"
#include "models/resources/worker.h"

namespace pgstatsim {

inline constexpr Cause kTestCause{.name = "test", .words = "the test's work"};
inline constexpr Resource kTestResource{.name = "test", .words = "it", .cause = &kTestCause};

/// Workers on a machine with real costs, or with none, so that a test's own times are exact.
struct Bench {
  Bench(int vcpus, const Costs& costs, std::uint64_t seed = 1)
      : host(costs, topology_of(vcpus, costs), scheduler_costs(costs), seed) {}

  static sim::Topology topology_of(int vcpus, const Costs& costs) {
    sim::Topology topology{.vcpus = vcpus, .vcpus_per_complex = vcpus, .vcpus_per_socket = vcpus};
    apply_costs(costs, topology);
    return topology;
  }

  template <typename Life, typename... Arguments>
  void start(Life life, Arguments&&... arguments) {
    lives.push_back(life(workers.emplace_back(host), std::forward<Arguments>(arguments)...));
  }

  /// What the workers have spent on `cause` in waiting for kTestResource.
  const Usage::Line& waits(const Cause& cause = kTestCause) {
    return host.tally.usage.line(cause, &kTestResource);
  }

  Host host;
  std::deque<Worker> workers;
  std::vector<sim::Task> lives;
};

/// Preemption is made common, since that is where wake-ups get lost.
inline Costs hostile_costs(sim::Random& random) {
  Costs costs = shipped_machines().find("c7i.large").costs;
  costs.wake_preemption_chance = random.uniform();
  costs.lock_wake_preemption_chance = random.uniform();
  costs.time_slice_ns = 20'000;
  costs.wake_post_ns *= 5 * random.uniform();
  return costs;
}

}  // namespace pgstatsim
