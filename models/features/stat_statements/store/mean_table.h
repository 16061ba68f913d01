#pragma once

#include <optional>

#include "models/features/stat_statements/module/step_costs.h"
#include "models/features/stat_statements/store/entry_guard.h"

namespace pgstatsim::pgss {

/// The calls of the store that come with an average statement. O(groups).
struct MeanCalls {
  /// The rate matters only where counters are kept locally. At 0, every call reaches the table.
  MeanCalls(const Module& module, double own_statements_per_ns);

  double first_stores = 0;
  double stores = 0;
  double counts = 0;
  double local_counts = 0;
  double hottest_counts = 0;  ///< Of the one busiest entry.
  double squared_counts = 0;  ///< Summed over the entries.
  MissShares entry_misses;    ///< Of an average first store.
};

/// SharedTable's operations for the analytic model, as steps. Those named in the plural are all
/// that come with an average statement.
struct MeanTable {
  const Module* module;
  const SteadyState* steady;
  const EntryGuard* guard;
  StepCosts costs;
  MeanCalls calls;

  /// A hold of the table's lock, or of one of its partitions.
  step::Hold lock(LockMode mode, step::Hold::Length length = step::Hold::Length::kBrief) const;

  /// Displaced data and normalizing, which need no lock.
  Steps unlocked_work() const;

  /// What one call does under the shared lock: its lookup, and its count if it hits.
  Steps look_up_and_count(std::optional<step::GivingUp> giving_up = std::nullopt) const;

  Steps write_text(double text_bytes) const;

  /// Under the exclusive lock, with the first count where it was a count that missed.
  Steps make_entry() const;

  /// Evictions and compactions.
  Steps passes() const;
};

/// Moves the steps of `more` to the end of `steps`.
void extend(Steps& steps, Steps more);

}  // namespace pgstatsim::pgss
