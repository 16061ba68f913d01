#pragma once

#include "models/features/stat_statements/module/steady_state.h"
#include "models/resources/work.h"

namespace pgstatsim::pgss {

/// The work of each step of the module, on a machine with `costs`. Both models take it from here.
class StepCosts {
 public:
  /// `costs` must outlive it.
  StepCosts(const Module& module, const SteadyState& steady, const Costs& costs);

  Work displaced_data;  ///< For each statement that goes to the table.
  Work lookup;
  Work insertion;
  Work timestamp;  ///< Of a new entry, where the version has one.
  Work opening;    ///< Of the text file.

  /// What a statement's first lookup waits for, where a line of its entry takes `line_ns`.
  Work first_lookup(double line_ns) const {
    constexpr double kLines = 2;  // The bucket, and then the entry.
    return {.stall_ns = page_walk_ns_ + (kLines * line_ns)};
  }

  Work counting(double line_ns) const {
    return {.compute_ns = count_ns_, .transfers = counter_transfers_, .line_latency_ns = line_ns};
  }

  /// In a table of the backend's own.
  Work counting_locally() const { return {.compute_ns = lookup.compute_ns + count_ns_}; }

  /// In the backend's own counters, with a try at the entry's lock to add to its usage.
  Work counting_for_later() const {
    return {.compute_ns = count_ns_ + (2 * costs_->atomic_ns),
            .transfers = costs_->lock_acquire_transfers};
  }

  Work normalizing(double texts, double text_bytes, double further_constants) const {
    return {.compute_ns =
                (cold_ * ((texts * normalize_ns_) + (text_bytes * normalize_ns_per_byte_))) +
                (further_constants * normalize_ns_per_constant_)};
  }

  /// A writer's turn at the file.
  Work writing(double text_bytes) const;

  /// The others soon wait for these two, so no sibling thread slows them. The sort of a pass
  /// compares little where usages tie, as those of one-off queries do.
  Work eviction(double repeated_share) const;
  Work compaction(double extent_bytes, double live_bytes) const;

  /// A pass of the redesign, which locks each entry that it visits, and frees each victim.
  Work eviction_beside_hits(double repeated_share) const;

  const Costs& costs() const { return *costs_; }

 private:
  Work pass_over_entries(double work_ns) const;

  const Costs* costs_;
  double max_;
  double entries_;  // At a pass or a compaction.
  double cold_;
  double writes_per_text_;
  double scan_miss_ns_;
  double page_walk_ns_;
  double count_ns_;
  double counter_transfers_;
  double normalize_ns_;
  double normalize_ns_per_byte_;
  double normalize_ns_per_constant_;
};

/// The bookkeeping around one timed part of a statement, after a round trip.
double timing_hooks_ns(const VersionRules& rules, const Costs& costs);

/// Decaying and sorting a full table, without its cache misses.
double eviction_ns(double max, double repeated_share, const Costs& costs);

}  // namespace pgstatsim::pgss
