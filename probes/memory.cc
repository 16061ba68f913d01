#include <sys/mman.h>

#include <atomic>
#include <memory>
#include <thread>
#include <vector>

#include "probes/probes.h"
#include "probes/timing.h"
#include "sim/random.h"

namespace pgstatsim::probes {
namespace {

constexpr int kLoads = 100'000;
constexpr int kRoundTrips = 5'000;

/// Waiting much longer than this means that the other vCPU is not running.
constexpr int kSpinsBeforeYield = 10'000;

struct alignas(64) Line {
  const Line* next = nullptr;
};

void wait_for(const std::atomic<int>& ball, int value) {
  for (int spins = 1; ball.load(std::memory_order_acquire) != value; ++spins) {
    if (spins % kSpinsBeforeYield == 0) std::this_thread::yield();
  }
}

/// Otherwise the times would be those of page walks rather than of caches.
void ask_for_huge_pages([[maybe_unused]] std::vector<Line>& reserved) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kPageBytes = 4096;
  void* start = reserved.data();
  std::size_t bytes = reserved.capacity() * sizeof(Line);
  if (std::align(kPageBytes, kPageBytes, start, bytes) != nullptr) {
    madvise(start, bytes, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace

double load_latency_ns(std::size_t bytes) {
  const std::size_t count = std::max<std::size_t>(bytes / sizeof(Line), 2);
  std::vector<Line> lines;
  lines.reserve(count);
  ask_for_huge_pages(lines);
  lines.resize(count);

  // Sattolo's shuffle makes one cycle through all lines, which no prefetcher can follow.
  for (Line& line : lines) line.next = &line;
  sim::Random random(1, 0);
  for (std::size_t index = count - 1; index > 0; --index) {
    std::swap(lines[index].next, lines[random.below(index)].next);
  }
  const Line* at = lines.data();
  const double latency_ns = ns_per_call(kLoads, [&] { at = at->next; });
  keep(at);
  return latency_ns;
}

double line_transfer_ns(int first_cpu, int second_cpu) {
  return median_of([&] {
    alignas(128) std::atomic<int> ball = 0;
    const auto play = [&](int first_hit) {
      for (int hit = first_hit; hit < 2 * kRoundTrips; hit += 2) {
        wait_for(ball, hit);
        ball.store(hit + 1, std::memory_order_release);
      }
    };
    double total_ns = 0;
    run_pinned(
        first_cpu, [&] { play(0); }, second_cpu,
        [&] {
          wait_for(ball, 1);
          total_ns = elapsed_ns([&] { play(1); });
        });
    return total_ns / (2 * kRoundTrips);
  });
}

}  // namespace pgstatsim::probes
