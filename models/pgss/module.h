#pragma once

#include <vector>

#include "models/cache_footprint.h"
#include "models/pgss/design.h"
#include "models/pgss/traffic.h"
#include "models/setup.h"

namespace pgstatsim::pgss {

/// What the module does for each statement of one group.
struct Path {
  bool stores_at_parse = false;  ///< Makes a sticky entry with the normalized text, if need be.
  bool counts_plan = false;
  bool counts_execution = false;
  int execution_clock_reads = 0;
  bool runs_cold = false;   ///< Parsing and planning came before the execution.
  MissShares entry_misses;  ///< At the statement's first visit to its entry.

  int counts() const { return static_cast<int>(counts_plan) + static_cast<int>(counts_execution); }
  int stores() const { return counts() + static_cast<int>(stores_at_parse); }
};

/// pg_stat_statements under one scenario's settings, version and workload.
struct Module {
  Module(const Scenario& scenario, const Setup& server_setup);

  double shared_memory_bytes() const;

  /// For each statement sent, the plans that one group stores.
  double plan_captures(std::size_t group, const Churn& churn) const;
  bool has_plans(std::size_t group) const;

  /// They share the text file.
  struct Plans {
    double per_entry = 0;
    std::uint32_t text_bytes = 0;
    double capture_ratio = 0;
  };

  const Setup& setup;
  Design design;
  Plans plans;
  int max;
  bool has_text_file;
  double entry_bytes;
  std::vector<Path> paths;  ///< By group.
  Traffic traffic;
  SharedArea area;
  MissShares displaced_data;  ///< What the table adds to the misses of each line of data.
};

/// The steady state in totals.
struct SteadyState {
  SteadyState(const Module& module, const Churn& churn);

  double miss_ratio = 0;        ///< Insertions a statement sent.
  double normalized_share = 0;  ///< Of the insertions, those made at parse time.
  double normalized_bytes = 0;  ///< Their texts, on average over all insertions.
  double inserted_bytes = 0;    ///< The mean text of an insertion.
  double entries = 0;
  double record_bytes = 0;  ///< The live texts and plans of a full table.
  double plan_bytes_per_entry = 0;
  double plans_per_statement = 0;
  double appended_bytes_per_statement = 0;
  double live_bytes = 0;  ///< At a compaction.
  double repeated_share = 1;
  double file_peak_bytes = 0;
  double evictions_per_statement = 0;
  double compactions_per_statement = 0;
  MissShares scan_misses;  ///< Of an entry that a pass visits.
};

}  // namespace pgstatsim::pgss
