#pragma once

#include <optional>
#include <vector>

#include "analysis/planning/what_if.h"

namespace pgstatsim::planning {

/// One family's part in the table.
struct FamilyShare {
  Family family = Family::kOtherQueries;
  double entries = 0;     ///< As read.
  double text_bytes = 0;  ///< As read; 0 without texts.
  double recurring_queries = 0;
  double miss_share = 0;
  bool is_endless = false;
  std::optional<int> merged_from_version = std::nullopt;
};

/// Who fills the table: what the export shows, and what is inferred from it.
struct Census {
  std::vector<FamilyShare> families;  ///< Those with the most misses first.
  double entries = 0;
  double seen_calls = 0;
  double all_calls = 0;
  double endless_share = 0;  ///< Of the statements.
  double endless_share_low = 0;
  double endless_share_high = 0;
  bool is_partial = false;
  bool is_read = true;  ///< From an export. Else only the families are filled in.
};

/// None without an export or a flood.
std::optional<Census> take_census(const WhatIf& server);

/// The keys that the table sees; none if new ones never stop coming.
std::optional<double> tracked_keys(const WhatIf& server);

}  // namespace pgstatsim::planning
