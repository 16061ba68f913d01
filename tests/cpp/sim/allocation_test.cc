#include <gtest/gtest.h>

#include <cstdlib>
#include <deque>
#include <new>
#include <vector>

#include "sim/cache_line.h"
#include "sim/cpu.h"

namespace {
thread_local std::size_t heap_allocations = 0;
}  // namespace

// These replace the allocator of the whole test program. Were they inlined, GCC would warn of a
// free() of what came from new.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++heap_allocations;
  if (void* memory = std::malloc(bytes == 0 ? 1 : bytes)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++heap_allocations;
  return std::malloc(bytes == 0 ? 1 : bytes);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

namespace pgstatsim::sim {
namespace {

Task touch_line(Thread& thread, CacheLine& line, Random& random) {
  thread.compute(random.exponential(1000));
  co_await thread.run();
  line.access(thread, 20);
  co_await thread.run();
}

Task touch_and_rest(Thread& thread, CacheLine& line, Random& random) {
  for (;;) {
    co_await touch_line(thread, line, random);
    thread.leave();
    co_await thread.delay(from_ns(random.exponential(1000)));
  }
}

TEST(Allocation, AWarmSimulationAllocatesNothing) {
  Simulation simulation;
  Cpu cpu(simulation, {.vcpus = 4}, {.time_slice = Duration{700}, .wake_preemption_chance = 0.3},
          Random(1, 0));
  Random random(1, 1);
  CacheLine line;
  std::deque<Thread> threads;
  std::vector<Task> lives;
  while (lives.size() < 24) {
    lives.push_back(touch_and_rest(threads.emplace_back(simulation, cpu), line, random));
  }
  simulation.run(50'000);
  const std::size_t when_warm = heap_allocations;
  const Time warm_at = simulation.now();
  simulation.run(200'000);
  EXPECT_EQ(heap_allocations, when_warm);
  EXPECT_GT(when_warm, 0U);
  EXPECT_GT(simulation.now(), 4 * warm_at);
}

}  // namespace
}  // namespace pgstatsim::sim
