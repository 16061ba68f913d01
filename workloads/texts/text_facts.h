#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "workloads/texts/sql_parser.h"
#include "workloads/view_export.h"

namespace pgstatsim::texts {

inline constexpr std::uint8_t kNeverNoted = std::numeric_limits<std::uint8_t>::max();

/// What the text of a statement tells of its cost, its family and its id in each version.
/// A row without a text is taken for a planned statement with constants.
struct TextFacts {
  float nodes = 0;  ///< Of its raw parse tree; 0 if unknown.
  float constants = 1;
  float listed_constants = 0;
  float tables = 1;
  float joins = 0;
  float hidden_lists = 0;  ///< That version 18 has squashed, so that their lengths are lost.

  /// By kVersionsWithNewIds: equal for texts that share an id there, and 0 where it cannot tell.
  std::array<std::uint32_t, kVersionsWithNewIds.size()> ids = {};
  std::uint32_t skeleton = 0;  ///< Equal for those that the family's rewrite would merge, or 0.
  std::uint32_t loose_skeleton = 0;  ///< The same with the digits taken out of every name.

  Command command = Command::kSelect;
  Family family = Family::kOtherQueries;
  std::uint8_t noted_from_version = 0;  ///< The first whose parse hook stores it.
  bool is_prepared = false;  ///< By PREPARE in SQL, so its calls are not parsed or jumbled.
  bool is_mended = false;    ///< Its text did not parse as it was.
  bool is_guessed = false;   ///< The parser made nothing of its text.

  bool is_utility() const { return pgstatsim::is_utility(command); }

  /// For a text of which only the start was read, taking the rest to be alike.
  void stretch(double factor);

  void apply_to(ExportedEntry& entry) const;
};

/// A table that a text names.
struct TableStem {
  std::uint32_t hash = 0;  ///< Of its name without the digits.
  bool is_temporary = false;
};

struct DescribedText {
  TextFacts facts = {};
  std::vector<TableStem> tables = {};
};

/// With `question_marks`, a ? may stand for a constant, as it did before version 10.
DescribedText describe(std::string_view text, bool question_marks, const SqlParser& parser);

}  // namespace pgstatsim::texts
