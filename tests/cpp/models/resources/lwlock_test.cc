#include "models/resources/lwlock.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/cpp/models/resources/bench.h"

namespace pgstatsim {
namespace {

using namespace std::chrono_literals;

struct Ledger {
  int readers = 0;
  int writers = 0;
  int violations = 0;
  int finished = 0;
};

sim::Task use_lwlock(Worker& worker, LwLock& lock, Ledger& ledger, double writer_share) {
  sim::Random& random = worker.host().random;
  for (int turn = 0; turn < 60; ++turn) {
    worker.spend(Account::kOwnWork, random.exponential(4000));
    co_await worker.run();
    const bool writes = random.chance(writer_share);
    co_await lock.acquire(worker, writes ? LockMode::kExclusive : LockMode::kShared);
    ledger.violations += static_cast<int>(ledger.writers > 0 || (writes && ledger.readers > 0));
    ++(writes ? ledger.writers : ledger.readers);
    worker.spend(Account::kOwnWork, random.exponential(2000));
    co_await worker.run();
    --(writes ? ledger.writers : ledger.readers);
    co_await lock.release(worker);
  }
  co_await worker.run();
  worker.leave();
  ++ledger.finished;
}

TEST(LwLock, ExcludesAndLosesNoWakeUp) {
  double asleep_ns = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    sim::Random random(seed, 0);
    const auto workers = static_cast<int>(2 + random.below(24));
    Ledger ledger;
    Bench bench(static_cast<int>(1 + random.below(12)), hostile_costs(random), seed);
    bench.host.has_atomic_lwlock = random.chance(0.7);
    LwLock lock(bench.host, kTestResource);
    const double writer_share = random.uniform();
    for (int index = 0; index < workers; ++index)
      bench.start(use_lwlock, lock, ledger, writer_share);
    bench.host.simulation.run();
    ASSERT_EQ(ledger.violations, 0) << "seed " << seed;
    ASSERT_EQ(ledger.finished, workers) << "seed " << seed;
    ASSERT_EQ(lock.waiters(), 0U);
    asleep_ns += bench.waits(causes::kLwLockWaits).asleep_ns;
  }
  EXPECT_GT(asleep_ns, 0);
}

struct Visit {
  sim::Duration arrival;
  LockMode mode;
  sim::Duration hold;
};

sim::Task visit_once(Worker& worker, LwLock& lock, Visit visit, sim::Time& acquired) {
  worker.stall(visit.arrival);
  co_await worker.run();
  co_await lock.acquire(worker, visit.mode);
  acquired = worker.now();
  worker.stall(visit.hold);
  co_await worker.run();
  co_await lock.release(worker);
}

std::vector<sim::Time> acquisition_times(const std::vector<Visit>& visits, bool is_atomic,
                                         const Costs& costs = {}) {
  std::vector<sim::Time> times(visits.size());
  Bench bench(8, costs);
  bench.host.has_atomic_lwlock = is_atomic;
  LwLock lock(bench.host, kTestResource);
  for (std::size_t index = 0; index < visits.size(); ++index) {
    bench.start(visit_once, lock, visits[index], times[index]);
  }
  bench.host.simulation.run();
  return times;
}

constexpr LockMode kS = LockMode::kShared;
constexpr LockMode kX = LockMode::kExclusive;

TEST(LwLock, OverlappingReadersStarveAWriter) {
  EXPECT_THAT(
      acquisition_times({{1us, kS, 10us}, {2us, kX, 1us}, {9us, kS, 10us}, {18us, kS, 10us}}, true),
      testing::ElementsAre(1us, 28us, 9us, 18us));
}

TEST(LwLock, WakingReadersSkipsWritersOnlySinceNineFive) {
  const std::vector<Visit> visits{{1us, kX, 10us}, {2us, kS, 5us}, {3us, kX, 5us}, {4us, kS, 5us}};
  EXPECT_THAT(acquisition_times(visits, true), testing::ElementsAre(1us, 11us, 16us, 11us));
  EXPECT_THAT(acquisition_times(visits, false), testing::ElementsAre(1us, 11us, 16us, 21us));
}

TEST(LwLock, TheReleaserWakesReadersOneByOne) {
  Costs costs;
  costs.wake_post_ns = 2000;
  EXPECT_THAT(acquisition_times({{1us, kX, 10us}, {2us, kS, 1us}, {3us, kS, 1us}, {4us, kS, 1us}},
                                true, costs),
              testing::ElementsAre(1us, 13us, 15us, 17us));
}

TEST(LwLock, ANewcomerTakesTheLockFromAWokenWaiter) {
  Costs costs;
  costs.wake_post_ns = 2000;
  EXPECT_THAT(acquisition_times({{1us, kX, 10us}, {2us, kX, 1us}, {12us, kX, 10us}}, true, costs),
              testing::ElementsAre(1us, 24us, 12us));
}

}  // namespace
}  // namespace pgstatsim
