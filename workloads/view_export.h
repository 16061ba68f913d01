#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "workloads/workload.h"

namespace pgstatsim {

/// A row of the pg_stat_statements view without its text, or several that are alike.
struct ExportedEntry {
  double calls = 0;  ///< Of each, as the time is.
  std::optional<double> total_time_ms = std::nullopt;
  std::optional<std::uint32_t> text_bytes = std::nullopt;
  bool is_utility = false;
  bool has_constants = true;
  bool is_toplevel = true;
  Family family = Family::kOtherQueries;
  std::uint32_t skeleton = 0;  ///< Equal for rows that the family's rewrite would merge.
  double keys = 1;             ///< kEndlessKeys for queries that never repeat.

  bool is_endless() const { return keys >= kEndlessKeys; }
};

using ViewExport = std::vector<ExportedEntry>;

/// The row of pg_stat_statements_info.
struct InfoExport {
  double deallocs = 0;
  std::optional<double> window_s = std::nullopt;

  /// Between two snapshots: the entries that were there before, and have been called since.
  std::optional<double> kept_entries = std::nullopt;
};

/// `keys` queries with `all_calls` between them, each like the mean of `examples`.
ExportedEntry entries_like(const ViewExport& examples, double keys, double all_calls);

double top_level_calls(const ViewExport& entries);

/// The workload of these entries, with a transaction of one statement.
///
/// Entries of one family with nearly the same calls, length and time share a group.
/// `default_text_bytes` serves entries without a text. Throws InputError unless some top-level
/// entry has a call.
Workload workload_from_export(const ViewExport& entries, std::uint32_t default_text_bytes);

/// Leaves a family the keys that it would have after its rewrite, as the rows of `seen` show.
void rewrite_family(Workload& workload, Family family, const ViewExport& seen);

}  // namespace pgstatsim
