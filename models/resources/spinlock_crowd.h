#pragma once

#include <cstddef>
#include <vector>

#include "models/postgres/two_states.h"
#include "models/resources/load.h"

namespace pgstatsim {

/// The crowd at a server's hottest spinlock over a long run, as a birth and death chain.
///
/// A crowd slows the lock, which grows the crowd. So a server can have two stable states, calm and
/// collapsed, and each can last far longer than a simulation. docs/analytic.md derives how long.
class SpinLockCrowd {
 public:
  /// The rest of the server, as it runs while the lock is calm. Times are for a statement.
  struct Surroundings {
    double on_vcpu_ns = 0;     ///< Without waits for any lock.
    double contention_ns = 0;  ///< The part of it that other working backends cause.
    double cold_factor = 1;
    double preemptions_per_ns = 0;  ///< Of one running backend.
  };

  /// Means over time.
  struct LongRun {
    double statements_per_ns = 0;
    double spinners = 0;
    double sleepers = 0;
    double spared_vcpus = 0;  ///< By the contention that the crowd's members no longer cause.
    TwoStates states = {};

    void add(const LongRun& other, double weight);
  };

  /// Whether a crowd could slow the lock enough to matter. O(1).
  static bool may_gather(const Load& calm, const HotLock& lock);

  /// O(vCPUs).
  SpinLockCrowd(const Load& calm, const HotLock& lock, const Surroundings& surroundings,
                const std::vector<double>& fight_ns);

  /// If every hand-over took `time_factor` times as long. O(vCPUs).
  LongRun long_run(double time_factor = 1) const;

 private:
  /// The server while so many spin.
  struct Level {
    double hand_over_ns;
    double arrivals_per_ns;
    double sleepers;
    double spared_vcpus;
  };

  /// How fast the crowd grows and shrinks at a level.
  struct Rates {
    double up_per_ns;
    double down_per_ns;
  };

  LongRun without_drift(double time_factor) const;
  double disturbances_per_ns(double time_factor) const;
  std::vector<double> calm_ns_by_level(const std::vector<Rates>& rates) const;
  std::vector<double> collapsed_ns_by_level(const std::vector<Rates>& rates) const;
  LongRun mean_over(const std::vector<double>& ns_by_level) const;

  const Costs& costs_;
  double passes_per_statement_;
  double preemptions_per_ns_;
  std::vector<Level> levels_;
  std::size_t edge_ = 0;  // The crowd that the lock has the most trouble to work off.
};

}  // namespace pgstatsim
