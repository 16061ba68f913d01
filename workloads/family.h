#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace pgstatsim {

/// From this version on, a query id leaves out the length of a list and the schema of a table.
inline constexpr int kFirstVersionToMergeQueries = 18;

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
  kCalls,
  kComments,
};

struct FamilyFacts {
  std::string_view name;
  std::string_view title;
  std::string_view rewrite = {};  ///< What gives it few entries; empty if nothing known does.
  bool has_utilities = false;
  bool is_endless_by_nature = false;  ///< Its texts carry names or values made up as they go.
  int merged_from_version = 0;        ///< As a rule; an export's own rows tell for certain.
};

/// In the order of Family.
inline constexpr std::array<FamilyFacts, 14> kFamilies{{
    {"other_queries", "other queries"},
    {"other_utilities", "other utility statements", {}, true},
    {"in_lists", "IN lists", "write = ANY($1) in place of IN lists, or unnest() for lists of rows",
     false, false, kFirstVersionToMergeQueries},
    {"multi_row_values", "multi-row VALUES", "insert from unnest() or by COPY, not by long VALUES"},
    {"savepoints", "savepoints", "reuse the names of savepoints", true, true, 17},
    {"set", "SET statements", "call set_config() with parameters in place of SET", true, true, 18},
    {"do_blocks", "DO blocks", "call a function with parameters in place of DO blocks", true, true},
    {"temporary_tables", "temporary tables",
     "keep one temporary table a session, under a fixed name, and empty it", true, true},
    {"cursors", "cursors", "reuse the names of cursors", true, true},
    {"prepared_names", "DEALLOCATE and two-phase commit",
     "keep statements prepared, and use two-phase commit less", true, true, 17},
    {"schemas", "one query in many schemas", "let tenants share one schema", false, false,
     kFirstVersionToMergeQueries},
    {"roles", "one query under many roles or databases", "let clients share a role and a database"},
    {"calls", "CALL statements", "pass the arguments of CALL as parameters", true, true, 17},
    {"comments", "utility statements that differ in a comment",
     "leave comments that keep changing off COMMIT and other utility statements", true, true, 16},
}};

constexpr const FamilyFacts& facts_of(Family family) {
  return kFamilies[static_cast<std::size_t>(family)];
}

/// Other queries, if no family has that name.
constexpr Family family_named(std::string_view name) {
  for (std::size_t index = 0; index < kFamilies.size(); ++index) {
    if (kFamilies[index].name == name) return static_cast<Family>(index);
  }
  return Family::kOtherQueries;
}

}  // namespace pgstatsim
