#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace pgstatsim {

/// Why entries that do the same thing have different keys.
enum class Family : std::uint8_t {
  kOtherQueries,
  kOtherUtilities,
  kInLists,
  kMultiRowValues,
  kSavepoints,
  kSet,
  kDoBlocks,
  kTemporaryTables,
  kCursors,
  kPreparedNames,
  kSchemas,
  kRoles,
};

struct FamilyFacts {
  std::string_view name;
  std::string_view title;
  std::string_view rewrite = {};  ///< What gives it few entries; empty if nothing known does.
  int merged_from_version = 0;    ///< 0 if no version does that.
  bool has_utilities = false;
};

/// In the order of Family.
inline constexpr std::array<FamilyFacts, 12> kFamilies{{
    {"other_queries", "other queries"},
    {"other_utilities", "other utility statements", {}, 0, true},
    {"in_lists", "IN lists", "write = ANY($1) in place of IN lists", 18},
    {"multi_row_values", "multi-row VALUES", "insert from unnest() or by COPY, not by long VALUES"},
    {"savepoints", "savepoints", "reuse the names of savepoints", 17, true},
    {"set", "SET statements", "call set_config() with parameters in place of SET", 18, true},
    {"do_blocks", "DO blocks", "call a function with parameters in place of DO blocks", 0, true},
    {"temporary_tables", "temporary tables",
     "keep one temporary table a session, under a fixed name, and empty it", 0, true},
    {"cursors", "cursors", "reuse the names of cursors", 0, true},
    {"prepared_names", "DEALLOCATE and two-phase commit",
     "keep statements prepared, and use two-phase commit less", 17, true},
    {"schemas", "one query in many schemas", "let tenants share one schema"},
    {"roles", "one query under many roles or databases", "let clients share a role and a database"},
}};

constexpr const FamilyFacts& facts_of(Family family) {
  return kFamilies[static_cast<std::size_t>(family)];
}

}  // namespace pgstatsim
