#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "workloads/workload.h"

namespace pgstatsim {

/// A row of the pg_stat_statements view, without its text.
struct ExportedEntry {
  double calls = 0;
  std::optional<double> total_time_ms = std::nullopt;
  std::optional<std::uint32_t> text_bytes = std::nullopt;
  bool is_utility = false;
  bool has_constants = true;
  bool is_toplevel = true;
};

using ViewExport = std::vector<ExportedEntry>;

/// The row of pg_stat_statements_info.
struct InfoExport {
  double deallocs = 0;
  std::optional<double> window_s = std::nullopt;
};

/// The workload that an export shows, with a transaction of one statement.
///
/// Entries of nearly the same calls, length and time share a group. If `one_off_calls` is above
/// zero, that many calls go to queries that never repeat. They stand in for the entries with a
/// single call, and are like them. `default_text_bytes` serves entries without a text.
/// Throws InputError unless some top-level entry has a call.
Workload workload_from_export(const ViewExport& entries, double one_off_calls,
                              std::uint32_t default_text_bytes);

}  // namespace pgstatsim
