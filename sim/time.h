#pragma once

#include <chrono>
#include <cstdint>

namespace pgstatsim::sim {

/// Simulated time is whole nanoseconds, so that events have an exact order. It spans 292 years.
using Duration = std::chrono::duration<std::int64_t, std::nano>;

/// A moment, as the time since the simulation began.
using Time = Duration;

/// Rounds a cost, which is never negative, to simulated time.
constexpr Duration from_ns(double ns) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): exact enough here, and lround is a library call.
  return Duration{static_cast<std::int64_t>(ns + 0.5)};
}

constexpr double to_ns(Duration duration) { return static_cast<double>(duration.count()); }

}  // namespace pgstatsim::sim
