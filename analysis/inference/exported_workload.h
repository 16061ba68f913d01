#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/inputs/context.h"
#include "base/scenario.h"
#include "workloads/guess.h"
#include "workloads/workload.h"

namespace pgstatsim {

inline constexpr std::string_view kUnknownEvictions =
    "nothing that was given shows how often the table evicts";

inline constexpr std::string_view kStillFilling = "the table is still filling";

struct ExportedWorkload {
  Workload workload;
  std::optional<int> max;        ///< Of the exporting server, where that is known.
  double seen_calls = 0;         ///< Top-level ones, as the next are.
  double all_calls = 0;          ///< With those of evicted entries.
  double endless_share_low = 0;  ///< The 90% range of the calls that never repeat, over all_calls.
  double endless_share_high = 0;
  std::optional<double> window_s;
  bool is_partial = false;  ///< Rows are missing, or may well be.
  bool evictions_are_unknown = false;
  bool is_full = false;     ///< It has evicted, or may have.
  bool is_filling = false;  ///< With one-off queries, and has yet to evict.
  std::vector<std::string> warnings;
  std::string unknown;  ///< As in Setup.

  std::size_t size_bytes() const { return sizeof(QueryGroup) * workload.groups.size(); }
};

bool has_export(const Scenario& scenario, const Context& context);

/// The rows of that export, which there must be.
const ViewExport& exported_rows(const Scenario& scenario, const Context& context);

/// What goes with that export. Throws InputError if it was named and not read.
std::optional<InfoExport> info_of(const Scenario& scenario, const Context& context);

/// The workload behind the scenario's export. An export shows only survivors, so the queries that
/// were evicted are inferred from the info view and the rare entries.
ExportedWorkload infer_workload(const Scenario& scenario, const Context& context,
                                Guess guess = Guess::kLikeliest);

/// Whether the scenario's version is `version` or later, and its export_version is not.
bool upgrades_to(const Scenario& scenario, int version);

/// The families that the scenario's parameter `rewritten` names.
std::vector<Family> rewritten_families(const Scenario& scenario);

}  // namespace pgstatsim
