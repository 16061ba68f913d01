#pragma once

#include <vector>

#include "models/features/stat_statements/module/design.h"
#include "models/features/stat_statements/table/traffic.h"
#include "models/postgres/setup.h"

namespace pgstatsim::pgss {

/// The clock is read before and after each part that is timed, and the usage counters with it.
inline constexpr int kClockReadsPerTiming = 2;

/// An execution is timed while it runs, and again while it finishes.
inline constexpr int kTimingsPerExecution = 2;

/// What the module does for each statement of one group.
struct Path {
  bool stores_at_parse = false;  ///< Makes a sticky entry with the normalized text, if need be.
  bool counts_plan = false;
  bool counts_execution = false;
  int execution_timings = 0;
  double cold_share = 0;         ///< Of its executions, those whose hooks planning has chilled.
  double warm_share = 0;         ///< Those that come straight behind another.
  double further_constants = 0;  ///< That normalizing replaces, beyond the first.
  MissShares entry_misses;       ///< At the statement's first visit to its entry.

  int counts() const { return static_cast<int>(counts_plan) + static_cast<int>(counts_execution); }
  int stores() const { return counts() + static_cast<int>(stores_at_parse); }
};

/// Version 18 squashes a text's lists.
std::uint32_t stored_text_bytes(const QueryGroup& group, const VersionRules& rules);

enum class TextStorage : std::uint8_t { kFile, kInline, kMemory };

/// pg_stat_statements under one scenario's settings, version and workload.
struct Module {
  Module(const Scenario& scenario, const Setup& server_setup);

  double shared_memory_bytes() const;

  /// Of a backend's calls to a key of that group, those that reach the shared table. With local
  /// counters, that is one in each flush interval that has any.
  double shared_call_share(std::size_t group, double own_statements_per_ns) const;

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
  TextStorage text_storage;
  bool has_text_file = text_storage == TextStorage::kFile;
  bool has_inline_texts = text_storage == TextStorage::kInline;
  double entry_bytes;
  std::vector<Path> paths;  ///< By group.
  Traffic traffic;
  SharedArea area;
  MissShares displaced_data;  ///< What the table adds to the misses of each line of data.
};

}  // namespace pgstatsim::pgss
