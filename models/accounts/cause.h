#pragma once

#include <string_view>

namespace pgstatsim {

/// The one declaration of something that a backend can spend time on.
struct Cause {
  std::string_view name;
  std::string_view words;              ///< They follow "half of the loss is".
  std::string_view label = {};         ///< In tables and plots, where the name will not do.
  std::string_view lead = "CPU time";  ///< Starts the sentence if it is the bottleneck.
};

/// Those that belong to no one feature.
namespace causes {

inline constexpr Cause kOwnWork{.name = "own_work", .words = "the statements' own work"};
inline constexpr Cause kClocks{.name = "clocks", .words = "reading the clock"};
inline constexpr Cause kCacheMisses{.name = "cache_misses",
                                    .words = "CPU cache misses on shared memory"};
inline constexpr Cause kLwLockWaits{.name = "lwlock_waits",
                                    .words = "waiting for an LWLock",
                                    .label = "LWLock waits",
                                    .lead = "An LWLock"};
inline constexpr Cause kSpinning{
    .name = "spinning", .words = "waiting for a spinlock", .lead = "A spinlock"};

}  // namespace causes
}  // namespace pgstatsim
