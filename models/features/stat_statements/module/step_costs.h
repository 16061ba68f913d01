#pragma once

#include "models/features/stat_statements/module/steady_state.h"

namespace pgstatsim::pgss {

/// What each step of the module takes on an idle core. Both models use these.
class StepCosts {
 public:
  StepCosts(const Module& module, const SteadyState& steady, const Costs& costs);

  double instrument_ns;  ///< Around an execution. Around planning, half of it.
  double count_ns;
  double counter_transfers;
  double displaced_data_ns;  ///< For each statement.
  double page_walk_ns;       ///< At its first lookup.
  double insert_ns;
  double open_ns;

  /// A lookup reads the bucket and then the entry.
  double first_lookup_stall_ns(double line_ns) const { return page_walk_ns + (2 * line_ns); }

  /// Each pair of clock reads comes with a snapshot of the usage counters.
  double execution_hooks_ns(const Path& path) const {
    return instrument_ns * path.execution_clock_reads / 4 *
           (path.runs_cold ? 1 + costs_.cold_hook_slowdown : 1);
  }

  double normalize_ns(double texts, double text_bytes) const {
    return cold_ * ((texts * costs_.normalize_ns) + (text_bytes * costs_.normalize_ns_per_byte));
  }

  /// A writer's turn at the file.
  double write_ns(double text_bytes) const {
    return write_calls_ns_ + (text_bytes * costs_.file_write_ns_per_byte);
  }

  double write_transfers(double text_bytes) const {
    return costs_.file_write_transfers + (costs_.file_page_transfers * text_bytes / 4096);
  }

  /// The sort compares little where usages tie, as those of one-off queries do.
  double eviction_ns(double repeated_share) const;

  /// The part of a pass or a compaction that waits for the entries' lines, given the mean time to
  /// get one from the core that used it last.
  double scan_stall_ns(double transfer_ns) const;

  double compaction_ns(double extent_bytes, double live_bytes) const;

 private:
  const Costs& costs_;
  double max_;
  double entries_;  // At a pass or a compaction.
  double cold_;
  double write_calls_ns_;
  double scan_miss_ns_;
};

}  // namespace pgstatsim::pgss
