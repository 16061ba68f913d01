#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>

namespace pgstatsim::probes {

/// Keeps the compiler from dropping the work that gave `value`.
template <typename Value>
void keep(const Value& value) {
  asm volatile("" : : "r,m"(value) : "memory");
}

template <typename Work>
double elapsed_ns(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

/// The median of several trials, which leaves out those that the host disturbed.
template <typename Trial>
double median_of(Trial trial) {
  std::array<double, 9> results{};
  std::ranges::generate(results, trial);
  std::ranges::sort(results);
  return results[results.size() / 2];
}

/// The typical time of one of `count` calls.
template <typename Step>
double ns_per_call(int count, Step step) {
  return median_of([&] {
    return elapsed_ns([&] {
             for (int call = 0; call < count; ++call) step();
           }) /
           count;
  });
}

/// Runs two functions at once, each in a thread of its own on the vCPU with that number.
void run_pinned(int first_cpu, const std::function<void()>& first, int second_cpu,
                const std::function<void()>& second);

}  // namespace pgstatsim::probes
