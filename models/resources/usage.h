#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string_view>

namespace pgstatsim {

/// What a backend can spend time on.
enum class Cause : std::uint8_t {
  kOwnWork,
  kJumbling,
  kClocks,
  kHits,
  kInsertions,
  kTextWrites,
  kEviction,
  kCompaction,
  kCacheMisses,
  kLwLockWaits,
  kSpinning,
  kReaders,
  kPlans,
  kCounters,
  kLogicalWal,
  kCustom,
};

inline constexpr std::array<std::string_view, 16> kCauseNames{
    "own_work", "jumbling",   "clocks",       "hits",         "insertions", "text_writes",
    "eviction", "compaction", "cache_misses", "lwlock_waits", "spinning",   "readers",
    "plans",    "counters",   "logical_wal",  "custom"};

/// A number for each cause.
struct ByCause {
  std::array<double, kCauseNames.size()> values{};

  double& operator[](Cause cause) { return values[static_cast<std::size_t>(cause)]; }
  double operator[](Cause cause) const { return values[static_cast<std::size_t>(cause)]; }
  double sum() const { return std::accumulate(values.begin(), values.end(), 0.0); }
};

/// Where backends' time goes.
struct Usage {
  ByCause cpu_ns;
  ByCause asleep_ns;     ///< Until the backend runs again, as pg_stat_activity shows a wait.
  double active_ns = 0;  ///< In state "active", asleep or not.

  void add(const Usage& other, double weight) {
    for (std::size_t cause = 0; cause < kCauseNames.size(); ++cause) {
      cpu_ns.values[cause] += weight * other.cpu_ns.values[cause];
      asleep_ns.values[cause] += weight * other.asleep_ns.values[cause];
    }
    active_ns += weight * other.active_ns;
  }
};

}  // namespace pgstatsim
