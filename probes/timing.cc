#include "probes/timing.h"

#include <sched.h>

#include <latch>
#include <thread>

namespace pgstatsim::probes {
namespace {

void pin_this_thread([[maybe_unused]] int cpu) {
#ifdef __linux__
  cpu_set_t cpus;
  CPU_ZERO(&cpus);
  CPU_SET(cpu, &cpus);
  sched_setaffinity(0, sizeof cpus, &cpus);
#endif
}

}  // namespace

void run_pinned(int first_cpu, const std::function<void()>& first, int second_cpu,
                const std::function<void()>& second) {
  std::latch pinned(2);
  const auto run = [&](int cpu, const std::function<void()>& work) {
    pin_this_thread(cpu);
    pinned.arrive_and_wait();
    work();
  };
  std::thread one(run, first_cpu, std::cref(first));
  std::thread other(run, second_cpu, std::cref(second));
  one.join();
  other.join();
}

}  // namespace pgstatsim::probes
