#include "models/resources/spinlock.h"

#include <gtest/gtest.h>

#include "tests/cpp/models/resources/bench.h"

namespace pgstatsim {
namespace {

using namespace std::chrono_literals;

sim::Task use_spinlock(Worker& worker, SpinLocks& locks, SpinLock& lock, double hold_ns, int turns,
                       int& finished) {
  for (int turn = 0; turn < turns; ++turn) {
    worker.spend(Account::kOwnWork, worker.host().random.exponential(hold_ns));
    co_await locks.pass(worker, lock, {.compute_ns = hold_ns});
  }
  worker.leave();
  ++finished;
}

TEST(SpinLocks, SerializeTheirSectionsAndLetEveryoneThrough) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    sim::Random random(seed, 0);
    const auto workers = static_cast<int>(2 + random.below(24));
    const double hold_ns = 100 + (5000 * random.uniform());
    SpinLock lock;
    int finished = 0;
    Bench bench(static_cast<int>(1 + random.below(12)), hostile_costs(random), seed);
    SpinLocks locks(bench.host, kTestResource);
    for (int index = 0; index < workers; ++index)
      bench.start(use_spinlock, locks, lock, hold_ns, 40, finished);
    bench.host.simulation.run();
    ASSERT_EQ(finished, workers) << "seed " << seed;
    ASSERT_FALSE(lock.is_held);
    ASSERT_GE(sim::to_ns(bench.host.simulation.now()), workers * 40 * hold_ns) << "seed " << seed;
  }
}

sim::Task pass_once(Worker& worker, SpinLocks& locks, SpinLock& lock, sim::Duration arrival,
                    sim::Duration hold, sim::Time& left) {
  worker.stall(arrival);
  co_await locks.pass(worker, lock, {.compute_ns = sim::to_ns(hold)});
  left = worker.now();
}

TEST(SpinLocks, AWaiterSpinsBrieflyAndThenSleepsAMillisecond) {
  Costs costs;
  costs.pause_ns = 50;  // A hundred tries take 5 us.
  for (const auto& [hold, expected] : {std::pair{4us, 6us}, std::pair{40us, 1008us}}) {
    SpinLock lock;
    sim::Time holder_left{};
    sim::Time waiter_left{};
    Bench bench(2, costs);
    SpinLocks locks(bench.host, kTestResource);
    bench.start(pass_once, locks, lock, 1us, hold, holder_left);
    bench.start(pass_once, locks, lock, 2us, 1us, waiter_left);
    bench.host.simulation.run();
    EXPECT_EQ(waiter_left, expected);
    EXPECT_EQ(bench.workers[1].spins_per_delay, hold == 4us ? 200 : 99);
  }
}

}  // namespace
}  // namespace pgstatsim
