#include "models/resources/lwlock.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <vector>

#include "models/machine/catalog.h"
#include "models/resources/spinlock.h"

namespace pgstatsim {
namespace {

using namespace std::chrono_literals;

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

  Host host;
  std::deque<Worker> workers;
  std::vector<sim::Task> lives;
};

/// Preemption is made common, since that is where wake-ups get lost.
Costs hostile_costs(sim::Random& random) {
  Costs costs = MachineCatalog().find("c7i.large").costs;
  costs.wake_preemption_chance = random.uniform();
  costs.lock_wake_preemption_chance = random.uniform();
  costs.time_slice_ns = 20'000;
  costs.wake_post_ns *= 5 * random.uniform();
  return costs;
}

struct Ledger {
  int readers = 0;
  int writers = 0;
  int violations = 0;
  int finished = 0;
};

sim::Task use_lwlock(Worker& worker, LwLock& lock, Ledger& ledger, double writer_share) {
  sim::Random& random = worker.host().random;
  for (int turn = 0; turn < 60; ++turn) {
    worker.spend(Cause::kOwnWork, random.exponential(4000));
    co_await worker.run();
    const bool writes = random.chance(writer_share);
    co_await lock.acquire(worker, writes ? LockMode::kExclusive : LockMode::kShared);
    ledger.violations += static_cast<int>(ledger.writers > 0 || (writes && ledger.readers > 0));
    ++(writes ? ledger.writers : ledger.readers);
    worker.spend(Cause::kHits, random.exponential(2000));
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
    LwLock lock(random.chance(0.7));
    Ledger ledger;
    Bench bench(static_cast<int>(1 + random.below(12)), hostile_costs(random), seed);
    const double writer_share = random.uniform();
    for (int index = 0; index < workers; ++index)
      bench.start(use_lwlock, lock, ledger, writer_share);
    bench.host.simulation.run();
    ASSERT_EQ(ledger.violations, 0) << "seed " << seed;
    ASSERT_EQ(ledger.finished, workers) << "seed " << seed;
    ASSERT_EQ(lock.waiters(), 0U);
    asleep_ns += bench.host.tally.usage.asleep_ns.sum();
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
  LwLock lock(is_atomic);
  std::vector<sim::Time> times(visits.size());
  Bench bench(8, costs);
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

sim::Task use_spinlock(Worker& worker, SpinLocks& locks, SpinLock& lock, double hold_ns, int turns,
                       int& finished) {
  for (int turn = 0; turn < turns; ++turn) {
    worker.spend(Cause::kOwnWork, worker.host().random.exponential(hold_ns));
    co_await locks.pass(worker, lock, {.work_ns = hold_ns});
  }
  worker.leave();
  ++finished;
}

TEST(SpinLocks, SerializeTheirSectionsAndLetEveryoneThrough) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    sim::Random random(seed, 0);
    const auto workers = static_cast<int>(2 + random.below(24));
    const double hold_ns = 100 + (5000 * random.uniform());
    SpinLocks locks;
    SpinLock lock;
    int finished = 0;
    Bench bench(static_cast<int>(1 + random.below(12)), hostile_costs(random), seed);
    for (int index = 0; index < workers; ++index)
      bench.start(use_spinlock, locks, lock, hold_ns, 40, finished);
    bench.host.simulation.run();
    ASSERT_EQ(finished, workers) << "seed " << seed;
    ASSERT_FALSE(lock.is_held);
    ASSERT_GE(sim::to_ns(bench.host.simulation.now()), workers * 40 * hold_ns) << "seed " << seed;
  }
}

sim::Task pass_once(Worker& worker, SpinLocks& locks, SpinLock& lock, Visit visit,
                    sim::Time& left) {
  worker.stall(visit.arrival);
  co_await locks.pass(worker, lock, {.work_ns = sim::to_ns(visit.hold)});
  left = worker.now();
}

TEST(SpinLocks, AWaiterSpinsBrieflyAndThenSleepsAMillisecond) {
  Costs costs;
  costs.pause_ns = 50;  // A hundred tries take 5 us.
  for (const auto& [hold, expected] : {std::pair{4us, 6us}, std::pair{40us, 1008us}}) {
    SpinLocks locks;
    SpinLock lock;
    sim::Time holder_left{};
    sim::Time waiter_left{};
    Bench bench(2, costs);
    bench.start(pass_once, locks, lock, Visit{1us, kX, hold}, holder_left);
    bench.start(pass_once, locks, lock, Visit{2us, kX, 1us}, waiter_left);
    bench.host.simulation.run();
    EXPECT_EQ(waiter_left, expected);
    EXPECT_EQ(bench.workers[1].spins_per_delay, hold == 4us ? 200 : 99);
  }
}

}  // namespace
}  // namespace pgstatsim
