#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "models/accounts/cause.h"

namespace pgstatsim {

/// The one declaration of something that backends may have to wait for. Steps that name the same
/// resource queue for it together, whichever feature they belong to.
struct Resource {
  /// How pg_stat_activity shows a sleep on it.
  enum class WaitEvent : std::uint8_t { kOther, kLwLock, kSpinDelay };

  using PointsOfLoss = std::function<double(const Cause&)>;

  std::string_view name;
  std::string_view words;  ///< They follow "waiting for".
  const Cause* cause;      ///< What using it counts as, apart from sleeping and spinning.
  WaitEvent wait_event = WaitEvent::kOther;

  /// A sentence on why `share_pct` of the loss is waiting for it. Empty if it has none to add.
  std::string (*explain)(const std::string& share_pct, const PointsOfLoss& points) = nullptr;
};

/// What a statement waits for of its own, which no feature models.
inline constexpr Resource kOwnWait{
    .name = "own_wait", .words = "the disk, a lock or a sleep", .cause = &causes::kOwnWork};

/// How visits fall on a resource that has many instances, such as a lock for each entry.
struct Spread {
  double busiest = 1;    ///< The share that the busiest instance gets.
  double collision = 1;  ///< The chance that two visits go to the same one.

  static Spread evenly_over(double instances) { return {1 / instances, 1 / instances}; }

  /// What an average visit meets, for each unit that a visit to the busiest meets.
  double mean_per_busiest() const { return busiest > 0 ? collision / busiest : 0; }

  /// So many instances like the busiest would see as many meetings as all do together.
  double busy_instances() const { return busiest > 0 ? mean_per_busiest() / busiest : 0; }
};

}  // namespace pgstatsim
