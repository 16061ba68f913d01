#pragma once

#include "models/resources/load.h"

/// An LWLock in the analytic model. docs/analytic.md derives it.
namespace pgstatsim::lwlock_queue {

/// Taking and releasing a lock moves its word three times: to read it, to swap it, and to release
/// it. The lock is held from the second move on.
inline constexpr double kHeldShareOfWord = 2.0 / 3;

/// `per_statement` holds of a lock, each `ns` long.
struct Holds {
  double per_statement = 0;
  double ns = 0;

  double total_ns() const { return per_statement * ns; }

  void add(double more_per_statement, double more_total_ns) {
    ns = (total_ns() + more_total_ns) / (per_statement + more_per_statement);
    per_statement += more_per_statement;
  }
};

/// Of one instance of the lock.
struct Use {
  Holds brief_shared = {};
  Holds long_shared = {};  ///< Longer than it takes a waiter to queue and try again.
  Holds exclusive = {};
};

/// One acquisition and one release, as a turn at the lock's word.
Work word_work(const Costs& costs);

/// Adds what exclusive holds cost the others when they are much longer than a statement.
void add_pauses(const Load& load, const Resource& lock, Holds pauses, Demand& demand);

/// Adds the sleeps on `instances` such locks between pauses. `demand` must hold those already.
void add_waits(const Load& load, const Resource& lock, const Use& use, double instances,
               Demand& demand);

/// The chances that one who will not wait finds the lock busy.
struct BusyChances {
  double shared = 0;
  double exclusive = 0;
};
BusyChances busy_chances(const Load& load, const Use& use, Holds pauses);

}  // namespace pgstatsim::lwlock_queue
