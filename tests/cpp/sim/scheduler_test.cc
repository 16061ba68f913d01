#include <gmock/gmock.h>

#include <algorithm>
#include <deque>
#include <numeric>
#include <vector>

#include "sim/cache_line.h"
#include "sim/cpu.h"

namespace pgstatsim::sim {
namespace {

using testing::ElementsAre;

/// Runs jobs of a fixed length, each on a thread of its own.
class Batch {
 public:
  Batch(const Topology& topology, const SchedulerCosts& costs, std::uint64_t seed = 1)
      : cpu_(simulation_, topology, costs, Random(seed, 0)) {}

  Thread& add(double start_ns, double work_ns) {
    Thread& thread = threads_.emplace_back(simulation_, cpu_);
    ends_ns_.push_back(-1);
    lives_.push_back(work(thread, start_ns, work_ns, ends_ns_.size() - 1));
    return thread;
  }

  /// When each job ended, in the order they were added.
  const std::vector<double>& ends_ns() {
    simulation_.run();
    return ends_ns_;
  }

  /// Runs the jobs, and returns the time on all vCPUs together.
  double busy_ns() {
    double total_ns = 0;
    for (std::uint64_t idle_steps = 0; idle_steps < 1000;) {
      const Time before = simulation_.now();
      const int busy = cpu_.busy_vcpus();
      simulation_.run(1);
      total_ns += busy * to_ns(simulation_.now() - before);
      idle_steps = simulation_.now() == before ? idle_steps + 1 : 0;
    }
    return total_ns;
  }

 private:
  Task work(Thread& thread, double start_ns, double work_ns, std::size_t job) {
    co_await thread.delay(from_ns(start_ns));
    thread.compute(work_ns);
    co_await thread.run();
    ends_ns_[job] = to_ns(thread.now());
    thread.leave();
  }

  Simulation simulation_;
  Cpu cpu_;
  std::deque<Thread> threads_;
  std::vector<Task> lives_;
  std::vector<double> ends_ns_;
};

TEST(Scheduler, ServesInOrderOfArrival) {
  Batch batch({}, {});
  batch.add(0, 100);
  batch.add(20, 5);
  batch.add(10, 50);
  EXPECT_THAT(batch.ends_ns(), ElementsAre(100, 155, 150));
}

TEST(Scheduler, ChargesEverySwitchAndTheWakeOfAnIdleVcpu) {
  Batch batch({}, {.context_switch = Duration{3}, .idle_wake = Duration{20}});
  const Thread& first = batch.add(10, 100);
  batch.add(11, 100);
  EXPECT_THAT(batch.ends_ns(), ElementsAre(10 + 20 + 3 + 100, 133 + 3 + 100));
  EXPECT_EQ(first.arrived_at(), Time{10 + 20});
}

TEST(Scheduler, TimeSlicesLetAShortJobPassALongOne) {
  Batch batch({}, {.time_slice = Duration{100}});
  batch.add(0, 1000);
  batch.add(0, 150);
  EXPECT_THAT(batch.ends_ns(), ElementsAre(350 + 800, 100 + 100 + 100 + 50));
}

TEST(Scheduler, ADisplacedThreadGoesOnWhereItStopped) {
  Batch batch({}, {.wake_preemption_chance = 1});
  batch.add(0, 100);
  batch.add(30, 10);
  batch.add(35, 7);  // It displaces the second, which queues behind the first.
  EXPECT_THAT(batch.ends_ns(), ElementsAre(112, 117, 42));
}

TEST(Scheduler, AThreadThatIsNotPreemptibleKeepsItsVcpu) {
  Batch batch({}, {.time_slice = Duration{10}, .wake_preemption_chance = 1});
  batch.add(0, 100).set_preemptible(false);
  batch.add(30, 5);
  EXPECT_THAT(batch.ends_ns(), ElementsAre(100, 105));
}

TEST(Scheduler, ABusySiblingSlowsComputation) {
  Batch batch({.vcpus = 2, .threads_per_core = 2, .smt_factor = 1.5}, {});
  batch.add(0, 1000);
  batch.add(10, 100);
  EXPECT_THAT(batch.ends_ns(), ElementsAre(1000, 10 + 150));
}

TEST(Scheduler, TimeSlicesAndPreemptionConserveWork) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed, 1);
    const SchedulerCosts costs{.time_slice = Duration{50 * random.below(4)},
                               .wake_preemption_chance = random.uniform()};
    Batch batch({.vcpus = 1 + static_cast<int>(random.below(5))}, costs, seed);
    double work_ns = 0;
    for (int job = 0; job < 40; ++job) {
      const auto job_ns = static_cast<double>(1 + random.below(500));
      batch.add(static_cast<double>(random.below(3000)), job_ns);
      work_ns += job_ns;
    }
    ASSERT_EQ(batch.busy_ns(), work_ns) << "seed " << seed;
    ASSERT_THAT(batch.ends_ns(), testing::Each(testing::Gt(0))) << "seed " << seed;
  }
}

Task sleep_until_woken(Thread& thread) {
  co_await thread.run();
  thread.compute(5);
  thread.watch_for_arrival();
  co_await thread.block();
  thread.leave();
}

Task work_and_wake(Thread& thread, Thread& sleeper) {
  thread.compute(100);
  co_await thread.run();
  sleeper.unblock();
  thread.compute(20);
  co_await thread.run();
  thread.leave();
}

TEST(Scheduler, ABlockedThreadFreesItsVcpuAndQueuesWhenWoken) {
  Simulation simulation;
  Cpu cpu(simulation, {}, {}, Random(1, 0));
  Thread sleeper(simulation, cpu);
  Thread waker(simulation, cpu);
  const Task sleeping = sleep_until_woken(sleeper);
  const Task waking = work_and_wake(waker, sleeper);
  simulation.run();
  EXPECT_EQ(sleeper.arrived_at(), Time{120});
  EXPECT_EQ(simulation.now(), Time{125});
  EXPECT_EQ(cpu.busy_vcpus(), 0);
}

constexpr Topology kTwoSockets{.vcpus = 16,
                               .threads_per_core = 2,
                               .vcpus_per_complex = 4,
                               .vcpus_per_socket = 8,
                               .sibling_transfer_ns = 5,
                               .complex_transfer_ns = 20,
                               .socket_transfer_ns = 70,
                               .cross_socket_transfer_ns = 200,
                               .smt_factor = 1.6};

TEST(Topology, SpreadsOverSocketsThenComplexesThenCores) {
  EXPECT_THAT(kTwoSockets.spread_order(),
              ElementsAre(0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15));
}

TEST(Topology, SpreadsOverEveryVcpuOnceWhateverTheWidths) {
  Random random(1, 0);
  const auto up_to = [&random](int most) { return 1 + static_cast<int>(random.below(most)); };
  for (int trial = 0; trial < 1000; ++trial) {
    const Topology topology{.vcpus = up_to(40),
                            .threads_per_core = up_to(4),
                            .vcpus_per_complex = up_to(50),
                            .vcpus_per_socket = up_to(50)};
    std::vector<int> order = topology.spread_order();
    std::ranges::sort(order);
    std::vector<int> all(topology.vcpus);
    std::iota(all.begin(), all.end(), 0);
    ASSERT_EQ(order, all) << "trial " << trial;
  }
}

TEST(Topology, SlowdownStartsOnceEveryCoreIsBusy) {
  EXPECT_EQ(kTwoSockets.slowdown(8), 1);
  EXPECT_DOUBLE_EQ(kTwoSockets.slowdown(12), (4 * 1 + 8 * 1.6) / 12);
  EXPECT_DOUBLE_EQ(kTwoSockets.slowdown(100), 1.6);
}

// Using only some of a machine's vCPUs leaves its last socket, complex or core partly filled.
TEST(Topology, MeanTransferIsTheMeanOverPairsOfSpreadThreads) {
  for (int vcpus = 2; vcpus <= kTwoSockets.vcpus; ++vcpus) {
    Topology topology = kTwoSockets;
    topology.vcpus = vcpus;
    Simulation simulation;
    const Cpu cpu(simulation, topology, {}, Random(1, 0));
    const std::vector<int> order = topology.spread_order();
    double total_ns = 0;
    for (int threads = 2; threads <= vcpus; ++threads) {
      for (int other = 0; other < threads - 1; ++other) {
        total_ns += 2 * cpu.transfer_ns(order[other], order[threads - 1]);
      }
      ASSERT_NEAR(topology.mean_transfer_ns(threads), total_ns / (threads * (threads - 1)), 1e-9)
          << threads << " threads on " << vcpus << " vCPUs";
    }
  }
}

TEST(CacheLine, MovesOnlyWhenAnotherVcpuHadTheLastTurn) {
  Simulation simulation;
  Cpu cpu(simulation, kTwoSockets, {}, Random(1, 0));
  Thread first(simulation, cpu);
  Thread on_other_socket(simulation, cpu);
  CacheLine line;
  EXPECT_EQ(line.access(first, 10).held_ns, 10);
  EXPECT_EQ(line.access(first, 10).queued_ns, 0);
  const CacheLine::Turn turn = line.access(on_other_socket, 10, 2);
  EXPECT_EQ(turn.queued_ns, 20);
  EXPECT_EQ(turn.held_ns, 2 * 200 + 10);
}

}  // namespace
}  // namespace pgstatsim::sim
