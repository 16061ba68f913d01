// benchmarks/behaviours.cc for SystemC, with the same random numbers. It prints the CPU seconds
// and the mean response of the model that its argument names.

#if __has_include(<systemc>)

#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <ctime>
#include <iostream>
#include <span>
#include <string_view>
#include <systemc>

#include "sim/random.h"

namespace {

constexpr int kTurns = 1'000'000;
constexpr double kUtilization = 0.9;
constexpr int kContenders = 256;

struct Tally {
  void wait_about(double mean_ms) { sc_core::wait(random.exponential(mean_ms), sc_core::SC_MS); }
  void record(const sc_core::sc_time& since) {
    total_response_ms += 1e3 * (sc_core::sc_time_stamp() - since).to_seconds();
    ++turns;
  }

  pgstatsim::sim::Random random{1, 0};
  double total_response_ms = 0;
  int turns = 0;
};

void run_queue(Tally& tally) {
  sc_core::sc_fifo<sc_core::sc_time> arrivals(10'000);
  sc_core::sc_spawn([&] {
    for (int customer = 0; customer < kTurns; ++customer) {
      tally.wait_about(1 / kUtilization);
      arrivals.write(sc_core::sc_time_stamp());
    }
  });
  sc_core::sc_spawn([&] {
    for (;;) {
      const sc_core::sc_time arrival = arrivals.read();
      tally.wait_about(1);
      tally.record(arrival);
    }
  });
  sc_core::sc_start();
}

void run_lock(Tally& tally) {
  sc_core::sc_mutex lock;
  for (int client = 0; client < kContenders; ++client) {
    sc_core::sc_spawn([&] {
      while (tally.turns < kTurns) {
        tally.wait_about(kContenders / kUtilization);
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the clock moves on.
        const sc_core::sc_time asked = sc_core::sc_time_stamp();
        lock.lock();
        tally.wait_about(1);
        lock.unlock();
        tally.record(asked);
      }
    });
  }
  sc_core::sc_start();
}

}  // namespace

int sc_main(int argc, char** argv) {
  Tally tally;
  const std::clock_t started = std::clock();
  (std::string_view(std::span(argv, argc).back()) == "mm1" ? run_queue : run_lock)(tally);
  std::cout << static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC << ' '
            << tally.total_response_ms / tally.turns << '\n';
  return 0;
}

#endif
