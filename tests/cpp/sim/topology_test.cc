#include "sim/topology.h"

#include <gtest/gtest.h>

namespace pgstatsim::sim {
namespace {

constexpr Topology kOneCore{.vcpus = 2, .threads_per_core = 2, .smt_factor = 1.5};

TEST(SlowdownAtRandom, FollowsTheQueueWithTwoServers) {
  // At half load, an M/M/2 queue has none, one and both servers busy for a third of the time each.
  EXPECT_DOUBLE_EQ(kOneCore.slowdown_at_random(1, 2), (1 + 2) / (1 + (2 / 1.5)));
}

TEST(SlowdownAtRandom, MeetsTheSteadySlowdownAtBothEnds) {
  constexpr Topology kLarge{.vcpus = 1024, .threads_per_core = 2, .smt_factor = 1.5};
  for (const Topology& topology : {kOneCore, kLarge}) {
    EXPECT_NEAR(topology.slowdown_at_random(1e-6, topology.vcpus), 1, 1e-5);
    EXPECT_NEAR(topology.slowdown_at_random(topology.vcpus - 1e-6, topology.vcpus), 1.5, 1e-5);
  }
}

TEST(SlowdownAtRandom, IsNoneWhileEveryClientHasACore) {
  EXPECT_EQ(kOneCore.slowdown_at_random(0.9, 1), 1);
}

}  // namespace
}  // namespace pgstatsim::sim
