#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/texts/text_facts.h"

namespace pgstatsim::texts {

/// Some rows' texts, described. Several threads can each do their own.
struct DescribedTexts {
  struct Row {
    std::size_t place = 0;  ///< Among the distinct ones.
    std::uint32_t bytes = 0;
    std::uint32_t characters = 0;
  };

  /// A text is empty where a row has none.
  DescribedTexts(const std::vector<std::string>& texts, bool question_marks,
                 const SqlParser& parser);

  std::vector<DescribedText> distinct;
  std::vector<Row> rows;
};

/// Adds to the texts of an export what only its rows together reveal. It keeps no text.
class ExportTexts {
 public:
  /// A query id is empty where unknown. An owner is a hash of role, database and nesting. The last
  /// list has the places of those of these rows that have used local blocks.
  void add(const DescribedTexts& texts, const std::vector<std::string_view>& query_ids,
           const std::vector<std::uint32_t>& owners,
           const std::vector<std::size_t>& with_local_blocks);

  /// A text that is shorter than the stored one was cut, and its rest is taken to be alike.
  /// Role, database and nesting become a part of each id.
  std::vector<TextFacts> finish(std::span<const std::int64_t> stored_bytes);

 private:
  struct Row {
    std::uint32_t bytes = 0;
    std::uint32_t characters = 0;
    std::uint32_t owner = 0;
    bool is_cut = false;
  };

  void find_cut_texts(std::span<const std::int64_t> stored_bytes);
  void find_temporary_tables();
  void find_twins();

  std::vector<TextFacts> facts_;
  std::vector<Row> rows_;
  std::vector<std::pair<std::size_t, TableStem>> tables_;  // With the row that names each.
};

}  // namespace pgstatsim::texts
