#pragma once

#include "models/resources/load.h"

/// Calm spinlocks in the analytic model. docs/analytic.md derives it.
namespace pgstatsim::spinlock_queue {

/// Of all instances together.
struct Use {
  double per_statement = 0;
  double hold_ns = 0;
  Spread spread = {};

  double hottest_per_statement() const { return per_statement * spread.busiest; }
};

/// Adds the spinning while no crowd has gathered, and notes the hottest lock for SpinLockCrowd.
void add_waits(const Load& load, const Resource& lock, const Use& use, Demand& demand);

/// The chance that one who will not wait finds its lock held.
double busy_chance(const Load& load, const Use& use);

}  // namespace pgstatsim::spinlock_queue
