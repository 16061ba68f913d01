// Two small models on the kernel. benchmarks/peers has the same for SystemC and SimPy.

#include <benchmark/benchmark.h>

#include <deque>
#include <utility>
#include <vector>

#include "sim/random.h"
#include "sim/ring.h"
#include "sim/task.h"

namespace pgstatsim::sim {
namespace {

constexpr int kCustomers = 1'000'000;
constexpr double kServiceNs = 1e6;
constexpr double kLoad = 0.9;
constexpr int kLockClients = 256;

class SingleQueue {
 public:
  /// Returns the mean response, in service times.
  double run() {
    const Task serving = serve(server_);
    const Task arriving = arrive(source_);
    simulation_.run();
    return total_response_ns_ / kCustomers / kServiceNs;
  }

 private:
  Task arrive(Process& source) {
    for (int customer = 0; customer < kCustomers; ++customer) {
      co_await source.delay(from_ns(random_.exponential(kServiceNs / kLoad)));
      arrivals_.push(source.now());
      if (!server_.wake_pending()) server_.wake_at(source.now());
    }
  }

  Task serve(Process& server) {
    for (;;) {
      if (arrivals_.empty()) co_await server.suspend();
      const Time arrival = arrivals_.pop();
      co_await server.delay(from_ns(random_.exponential(kServiceNs)));
      total_response_ns_ += to_ns(server.now() - arrival);
    }
  }

  Simulation simulation_;
  Random random_{1, 0};
  Process source_{simulation_};
  Process server_{simulation_};
  Ring<Time> arrivals_;
  double total_response_ns_ = 0;
};

class SharedLock {
 public:
  /// Returns the mean time from asking for the lock to releasing it, in hold times.
  double run() {
    std::vector<Task> lives;
    lives.reserve(kLockClients);
    while (lives.size() < kLockClients) lives.push_back(live(clients_.emplace_back(simulation_)));
    simulation_.run();
    return total_response_ns_ / turns_ / kServiceNs;
  }

 private:
  Task live(Process& client) {
    while (turns_ < kCustomers) {
      co_await client.delay(from_ns(random_.exponential(kLockClients * kServiceNs / kLoad)));
      const Time asked = client.now();
      if (std::exchange(is_held_, true)) {
        waiters_.push(&client);
        co_await client.suspend();
      }
      co_await client.delay(from_ns(random_.exponential(kServiceNs)));
      is_held_ = !waiters_.empty();
      if (is_held_) waiters_.pop()->wake_at(client.now());
      total_response_ns_ += to_ns(client.now() - asked);
      ++turns_;
    }
  }

  Simulation simulation_;
  Random random_{1, 0};
  std::deque<Process> clients_;
  Ring<Process*> waiters_;
  bool is_held_ = false;
  int turns_ = 0;
  double total_response_ns_ = 0;
};

template <typename Model>
void behaviour(benchmark::State& state) {
  for ([[maybe_unused]] auto turn : state) state.counters["response"] = Model().run();
}

BENCHMARK(behaviour<SingleQueue>)->Name("mm1")->Unit(benchmark::kMillisecond);
BENCHMARK(behaviour<SharedLock>)->Name("lock")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace pgstatsim::sim
