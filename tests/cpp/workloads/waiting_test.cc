#include "workloads/waiting.h"

#include <gtest/gtest.h>

#include "sim/random.h"
#include "workloads/view_export.h"

namespace pgstatsim {
namespace {

CallCounters random_call(sim::Random& random) {
  CallCounters call{.time_ns = random.exponential(5e6),
                    .blocks_moved = random.exponential(3),
                    .rows = random.exponential(20)};
  call.io_time_ns = call.time_ns * random.uniform() * random.uniform();
  if (random.uniform() < 0.8) call.blocks_hit = random.exponential(30);
  return call;
}

TEST(Waiting, SharesLieInOrderBetweenNoneAndAll) {
  sim::Random random(1, 0);
  for (int draw = 0; draw < 1000; ++draw) {
    const auto [least, likely, most] = wait_shares_of(random_call(random));
    EXPECT_TRUE(0 <= least && least <= likely && likely <= most && most <= 1) << draw;
  }
}

TEST(Waiting, ALookupThatTookASecondWaitedAndAScanMayNotHave) {
  EXPECT_GT(wait_shares_of({.time_ns = 1e9, .blocks_hit = 4, .rows = 1}).likely, 0.99);
  EXPECT_EQ(wait_shares_of({.time_ns = 1e9, .blocks_hit = 1e5, .rows = 1}).likely, 0);
}

TEST(Waiting, AnyMeanWaitIsMetAndMeasuredTimeOnlyMoves) {
  sim::Random random(2, 0);
  ViewExport entries(50);
  for (ExportedEntry& entry : entries) {
    const CallCounters call = random_call(random);
    entry.calls = 1 + random.exponential(1000);
    entry.total_time_ms = entry.calls * call.time_ns / 1e6;
    entry.wait_shares = wait_shares_of(call);
  }
  const Workload exported = workload_from_export(entries, 100);
  const WaitRange range = wait_range(exported);
  for (const double mean_ns : {0.0, range.least_ns / 2, range.likely_ns, 3 * range.most_ns}) {
    Workload workload = exported;
    set_mean_wait(workload, mean_ns);
    double wait_ns = 0;
    for (const QueryGroup& group : workload.groups) {
      wait_ns += group.calls_per_transaction * group.wait_ns();
      EXPECT_NEAR(group.timed_cpu_ns() + group.wait_ns() - group.added_wait_ns,
                  group.execute_ns.value_or(0), 1e-3);
    }
    EXPECT_NEAR(wait_ns, mean_ns, 1);
  }
}

}  // namespace
}  // namespace pgstatsim
