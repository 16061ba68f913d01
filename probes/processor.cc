#include <atomic>
#include <cstdlib>
#include <ctime>
#include <vector>

#include "probes/probes.h"
#include "probes/timing.h"
#include "sim/random.h"

namespace pgstatsim::probes {
namespace {

constexpr int kCalls = 100'000;

struct SortedEntry {
  double usage = 0;
  std::array<char, 424> rest = {};
};

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): qsort passes no context.
thread_local double comparisons = 0;

int compare_usages(const void* left, const void* right) {
  ++comparisons;
  const double first = (*static_cast<const SortedEntry* const*>(left))->usage;
  const double second = (*static_cast<const SortedEntry* const*>(right))->usage;
  return static_cast<int>(first > second) - static_cast<int>(first < second);
}

}  // namespace

double atomic_ns() {
  std::atomic<int> word = 0;
  return ns_per_call(kCalls, [&] { keep(word.fetch_add(1)); });
}

double pause_ns() {
  return ns_per_call(kCalls, [] {
#if defined(__x86_64__) || defined(__i386__)
    asm volatile("pause");
#elif defined(__aarch64__)
    asm volatile("isb");
#else
    asm volatile("");
#endif
  });
}

double clock_read_ns() {
  return ns_per_call(kCalls / 10, [] {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    keep(now.tv_nsec);
  });
}

double sort_comparison_ns() {
  sim::Random random(1, 0);
  std::vector<SortedEntry> entries(5'000);
  return median_of([&] {
    std::vector<const SortedEntry*> order;
    for (SortedEntry& entry : entries) {
      entry.usage = random.exponential(1);
      order.push_back(&entry);
    }
    comparisons = 0;
    const double total_ns = elapsed_ns([&] {
      std::qsort(static_cast<void*>(order.data()), order.size(), sizeof(void*), compare_usages);
    });
    return total_ns / comparisons;
  });
}

}  // namespace pgstatsim::probes
