#include "models/resources/shared_line.h"

#include <gtest/gtest.h>

#include "tests/cpp/models/resources/bench.h"

namespace pgstatsim {
namespace {

sim::Task take_turns(Worker& worker, SharedLine& line, double mean_gap_ns, int turns) {
  for (int turn = 0; turn < turns; ++turn) {
    worker.spend(Account::kOwnWork, worker.host().random.exponential(mean_gap_ns));
    co_await worker.run();
    line.take_turn(worker, 1000, 0);
  }
  co_await worker.run();
  worker.leave();
}

/// Many sources come close to Poisson arrivals, so M/D/1 gives the wait: half a turn at half load.
TEST(SharedLine, QueuesAsPollaczekAndKhinchineSay) {
  constexpr int kWorkers = 200;
  constexpr int kTurns = 1000;
  Bench bench(kWorkers, {});
  SharedLine line(bench.host, kTestResource);
  for (int index = 0; index < kWorkers; ++index) {
    bench.start(take_turns, line, kWorkers * 2000.0, kTurns);
  }
  bench.host.simulation.run();
  EXPECT_NEAR(bench.waits().cpu_ns / kWorkers / kTurns, 500, 35);
  EXPECT_DOUBLE_EQ(bench.host.tally.usage.line(kTestCause).cpu_ns, 1000.0 * kWorkers * kTurns);
}

TEST(Turns, OfTwoLengthsShareOneQueue) {
  const Costs costs;
  const Load load{.costs = costs, .clients = 1e9, .vcpus = 1e9, .statements_per_ns = 1e-4};
  Turns turns;
  turns.add(1, 1000);
  turns.add(0.5, 8000);
  Demand demand;
  // The rate times the second moment, over twice the idle share.
  EXPECT_NEAR(turns.solve(load, kTestResource, {}, 0, demand), 1e-4 * 33e6 / (2 * 0.5), 1e-3);
  EXPECT_EQ(demand.serial_ns, 5000);
  EXPECT_EQ(demand.usage[demand.serial_account].waited_for, &kTestResource);
}

}  // namespace
}  // namespace pgstatsim
