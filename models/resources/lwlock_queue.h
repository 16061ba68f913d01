#pragma once

#include "models/resources/load.h"

namespace pgstatsim {

/// `per_statement` holds of a lock, each `ns` long.
struct Holds {
  double per_statement = 0;
  double ns = 0;

  double total_ns() const { return per_statement * ns; }
};

/// The time of one acquisition and release of an LWLock's word, when `pairs` of them come with each
/// statement. Adds the word as a serial resource.
double add_lock_word(const Load& load, double pairs, Demand& demand);

/// Adds what exclusive holds cost the others when they are much longer than a statement.
void add_pauses(const Load& load, Holds pauses, Demand& demand);

struct LwLockUse {
  Holds brief_shared;
  Holds long_shared;  ///< Longer than it takes a waiter to queue and try again.
  Holds exclusive;
};

/// Adds the sleeps on an LWLock between pauses. `demand` must hold those already.
void add_lwlock_waits(const Load& load, const LwLockUse& use, Demand& demand);

struct SpinLockUse {
  double hold_ns = 0;
  double hottest_per_statement = 0;  ///< Passes through the busiest lock.
  double sum_of_squares = 0;         ///< Of each lock's passes a statement.
};

void add_spinning(const Load& load, const SpinLockUse& use, Demand& demand);

}  // namespace pgstatsim
