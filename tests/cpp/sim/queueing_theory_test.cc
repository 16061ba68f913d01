// The kernel against queueing theory. Each test computes the analytic answer beside the simulated.

#include <gtest/gtest.h>

#include <cmath>
#include <deque>
#include <vector>

#include "sim/cache_line.h"
#include "sim/cpu.h"
#include "sim/histogram.h"

namespace pgstatsim::sim {
namespace {

constexpr double kServiceNs = 10'000;
constexpr Time kHorizon = std::chrono::seconds(10);

/// A Cpu as a service station: its vCPUs are the servers, and each job is a Thread.
class Station {
 public:
  explicit Station(int servers, const SchedulerCosts& costs = {})
      : cpu_(simulation_, {.vcpus = servers}, costs, Random(1, 0)), clock_(simulation_) {}

  void run_open(double arrivals_per_ns) {
    const Task arrivals = arrive(source_, arrivals_per_ns);
    run();
  }

  void run_closed(int customers, double think_ns) {
    for (int customer = 0; customer < customers; ++customer) {
      Job& job = jobs_.emplace_back(simulation_, cpu_);
      job.life = think_and_return(job.thread, think_ns);
    }
    run();
  }

  double throughput_per_ns() const { return served_ / to_ns(kHorizon); }
  double mean_response_ns() const { return total_response_ns_ / served_; }
  double mean_population() const { return population_sum_ / samples_; }
  double mean_busy_servers() const { return busy_sum_ / samples_; }
  double share_that_queued() const { return queued_ / served_; }
  const Histogram& responses() const { return responses_; }

 private:
  struct Job {
    Job(Simulation& simulation, Cpu& cpu) : thread(simulation, cpu) {}
    Thread thread;
    Task life;
  };

  void run() {
    const Task sampler = sample(clock_);
    simulation_.run();
  }

  Task sample(Process& clock) {
    while (clock.now() < kHorizon) {
      co_await clock.delay(from_ns(3 * kServiceNs));
      samples_ += 1;
      population_sum_ += population_;
      busy_sum_ += cpu_.busy_vcpus();
    }
    simulation_.stop();
  }

  Task serve(Thread& thread) {
    const Time arrival = thread.now();
    ++population_;
    thread.watch_for_arrival();
    thread.compute(random_.exponential(kServiceNs));
    co_await thread.run();
    thread.leave();
    --population_;
    served_ += 1;
    queued_ += thread.arrived_at() > arrival ? 1 : 0;
    total_response_ns_ += to_ns(thread.now() - arrival);
    responses_.record(thread.now() - arrival);
  }

  Task serve_once(Thread& thread, Job& job) {
    co_await serve(thread);
    spare_jobs_.push_back(&job);
  }

  Task arrive(Process& source, double arrivals_per_ns) {
    for (;;) {
      co_await source.delay(from_ns(random_.exponential(1 / arrivals_per_ns)));
      if (spare_jobs_.empty()) spare_jobs_.push_back(&jobs_.emplace_back(simulation_, cpu_));
      Job& job = *spare_jobs_.back();
      spare_jobs_.pop_back();
      job.life = serve_once(job.thread, job);
    }
  }

  Task think_and_return(Thread& thread, double think_ns) {
    for (;;) {
      co_await thread.delay(from_ns(random_.exponential(think_ns)));
      co_await serve(thread);
    }
  }

  Simulation simulation_;
  Cpu cpu_;
  Process clock_;
  Process source_{simulation_};
  Random random_{1, 1};
  std::deque<Job> jobs_;
  std::vector<Job*> spare_jobs_;
  Histogram responses_;
  int population_ = 0;
  double served_ = 0;
  double queued_ = 0;
  double total_response_ns_ = 0;
  double samples_ = 0;
  double population_sum_ = 0;
  double busy_sum_ = 0;
};

/// The chance that an arrival at an M/M/c queue has to wait, from the recursion for Erlang B.
double erlang_c(int servers, double offered_load) {
  double blocking = 1;
  for (int server = 1; server <= servers; ++server) {
    blocking = offered_load * blocking / (server + offered_load * blocking);
  }
  return blocking / (1 - offered_load / servers * (1 - blocking));
}

/// The throughput of the machine-repairman model, from its birth-death chain.
double repairman_throughput_per_ns(int machines, int repairmen, double up_ns) {
  double weight = 1;
  double total_weight = 1;
  double busy_weight = 0;
  for (int broken = 1; broken <= machines; ++broken) {
    const int busy = std::min(broken, repairmen);
    weight *= (machines - broken + 1) / up_ns * kServiceNs / busy;
    total_weight += weight;
    busy_weight += busy * weight;
  }
  return busy_weight / total_weight / kServiceNs;
}

TEST(QueueingTheory, MM1HasExponentialResponseTimes) {
  for (const double utilization : {0.3, 0.7}) {
    Station station(1);
    station.run_open(utilization / kServiceNs);
    const double response_ns = kServiceNs / (1 - utilization);
    EXPECT_NEAR(station.mean_response_ns() / response_ns, 1, 0.02);
    EXPECT_NEAR(station.mean_busy_servers(), utilization, 0.005);
    for (const double share : {0.5, 0.9, 0.99}) {
      const double quantile_ns = -response_ns * std::log(1 - share);
      EXPECT_NEAR(station.responses().quantile_ns(share) / quantile_ns, 1, 0.04) << share;
    }
  }
}

TEST(QueueingTheory, MMcFollowsErlangC) {
  for (const int servers : {2, 5}) {
    const double offered_load = 0.75 * servers;
    Station station(servers);
    station.run_open(offered_load / kServiceNs);
    const double wait_chance = erlang_c(servers, offered_load);
    const double response_ns = kServiceNs * (1 + wait_chance / (servers - offered_load));
    EXPECT_NEAR(station.share_that_queued(), wait_chance, 0.01);
    EXPECT_NEAR(station.mean_response_ns() / response_ns, 1, 0.02);
  }
}

// Exponential service has no memory, so the order of service cannot change the mean.
TEST(QueueingTheory, TimeSlicesAndPreemptionLeaveTheMeanOfMMc) {
  Station station(3, {.time_slice = from_ns(kServiceNs / 2), .wake_preemption_chance = 0.5});
  station.run_open(2.25 / kServiceNs);
  const double response_ns = kServiceNs * (1 + erlang_c(3, 2.25) / (3 - 2.25));
  EXPECT_NEAR(station.mean_response_ns() / response_ns, 1, 0.02);
}

TEST(QueueingTheory, ClosedLoopIsTheMachineRepairmanModel) {
  constexpr double kUpNs = 8 * kServiceNs;
  for (const auto& [machines, repairmen] : {std::pair{3, 1}, {8, 1}, {30, 1}, {16, 2}}) {
    Station station(repairmen);
    station.run_closed(machines, kUpNs);
    const double throughput_per_ns = repairman_throughput_per_ns(machines, repairmen, kUpNs);
    const double response_ns = machines / throughput_per_ns - kUpNs;
    EXPECT_NEAR(station.throughput_per_ns() / throughput_per_ns, 1, 0.005) << machines;
    EXPECT_NEAR(station.mean_response_ns() / response_ns, 1, 0.015) << machines;
  }
}

TEST(QueueingTheory, LittlesLawHoldsWithEverySchedulerCost) {
  Station station(2, {.context_switch = Duration{500},
                      .idle_wake = Duration{2000},
                      .time_slice = Duration{15'000},
                      .wake_preemption_chance = 0.3});
  station.run_open(1.4 / kServiceNs);
  const double population = station.throughput_per_ns() * station.mean_response_ns();
  EXPECT_NEAR(station.mean_population() / population, 1, 0.005);
}

TEST(QueueingTheory, CacheLineIsMD1) {
  constexpr double kUtilization = 0.7;
  constexpr int kAccesses = 1'000'000;
  Simulation simulation;
  Cpu cpu(simulation, {}, {}, Random(1, 0));
  Thread source(simulation, cpu);
  Random random(1, 1);
  CacheLine line;
  double total_stall_ns = 0;
  // One thread stands for all arrivals: taking its stall back lets it arrive again at once.
  for (int access = 0; access < kAccesses; ++access) {
    source.stall(from_ns(random.exponential(kServiceNs / kUtilization)));
    const CacheLine::Turn turn = line.access(source, kServiceNs);
    const Duration stall = from_ns(turn.queued_ns + turn.held_ns);
    source.stall(-stall);
    total_stall_ns += to_ns(stall);
  }
  const double pollaczek_khinchine_ns = kServiceNs * (1 + kUtilization / (2 * (1 - kUtilization)));
  EXPECT_NEAR(total_stall_ns / kAccesses / pollaczek_khinchine_ns, 1, 0.015);
}

}  // namespace
}  // namespace pgstatsim::sim
