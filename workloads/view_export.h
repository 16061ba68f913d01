#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "workloads/workload.h"

namespace pgstatsim {

/// The versions that changed which statements share a query id.
inline constexpr std::array kVersionsWithNewIds{16, 17, 18, 19};

/// A row of the pg_stat_statements view without its text, or several that are alike.
struct ExportedEntry {
  double calls = 0;  ///< Of each, as the time is.
  std::optional<double> total_time_ms = std::nullopt;
  std::optional<std::uint32_t> text_bytes = std::nullopt;
  Command command = Command::kSelect;
  bool has_constants = true;
  bool is_toplevel = true;
  bool is_prepared = false;
  bool has_text = true;  ///< Else its shape is a guess.
  std::uint8_t noted_from_version = QueryGroup{}.noted_from_version;
  Family family = Family::kOtherQueries;
  std::uint32_t skeleton = 0;  ///< Equal for rows that the family's rewrite would merge.
  double keys = 1;             ///< kEndlessKeys for queries that never repeat.
  bool is_inferred = false;    ///< It stands for queries that the export does not show.

  Shape shape = {};
  double hidden_lists = 0;  ///< That version 18 has squashed. Each counts as one constant.
  Execution execution = {.rows = 0};
  double plan_ns = 0;  ///< For a call; 0 unless planning was tracked.
  WaitShares wait_shares = {};

  /// For each of those versions, equal for rows that it gives one entry. 0 where that is unknown.
  std::array<std::uint32_t, kVersionsWithNewIds.size()> later_ids = {};

  bool is_endless() const { return keys >= kEndlessKeys; }
  bool is_utility() const { return pgstatsim::is_utility(command); }

  /// Entries that differ in this meet the module differently, or have different remedies.
  auto kind() const {
    return std::tuple(family, is_utility(), is_toplevel,
                      is_utility() && has_constants ? noted_from_version : 0);
  }
};

using ViewExport = std::vector<ExportedEntry>;

/// What an export's file shows of how it was made.
struct ExportSigns {
  bool is_picked = false;          ///< By a WHERE above the rows, or from several lists.
  bool reaches_its_limit = false;  ///< It has a LIMIT of just so many rows.
  bool shows_its_start = false;    ///< A row is the reset, or the creation of the extension.
};

/// The row of pg_stat_statements_info.
struct InfoExport {
  double deallocs = 0;
  std::optional<double> window_s = std::nullopt;

  /// Between two snapshots: the entries that were there before, and have been called since.
  std::optional<double> kept_entries = std::nullopt;
};

/// Adds the keys and calls of `other` to `sum`, which then describes their mean call.
void absorb(ExportedEntry& sum, const ExportedEntry& other);

/// The same entry with `keys` queries, which have `all_calls` between them.
ExportedEntry with_calls(ExportedEntry entry, double keys, double all_calls);

/// Such an entry that is inferred, and like the mean of `examples`.
ExportedEntry entries_like(const ViewExport& examples, double keys, double all_calls);

double top_level_calls(const ViewExport& entries);

/// Between two snapshots: the entries that have come and are still there.
double new_entries(const ViewExport& entries, const InfoExport& info);

/// The workload of these entries, with a transaction of one statement.
///
/// Entries of one family with nearly the same calls, length and time share a group.
/// `default_text_bytes` serves entries without a text. Throws InputError unless some top-level
/// entry has a call.
Workload workload_from_export(const ViewExport& entries, std::uint32_t default_text_bytes);

/// Leaves a family the keys that it would have after its rewrite, as the rows of `seen` show.
void rewrite_family(Workload& workload, Family family, const ViewExport& seen);

}  // namespace pgstatsim
