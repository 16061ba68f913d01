#include "workloads/texts/export_texts.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "workloads/texts/characters.h"

namespace pgstatsim::texts {
namespace {

/// People cut texts to a round length.
constexpr std::uint32_t kCutLengthStep = 10;

/// A stored text is trimmed, and a reader may have trimmed it further.
constexpr std::int64_t kLeastCutBytes = 8;

constexpr int kFewestTwins = 3;

using Tallies = std::unordered_map<std::uint64_t, int>;

std::uint64_t both(std::uint32_t hash, std::uint32_t owner) {
  return (std::uint64_t{hash} << 32U) | owner;
}

}  // namespace

DescribedTexts::DescribedTexts(const std::vector<std::string>& texts, bool question_marks,
                               const SqlParser& parser) {
  std::unordered_map<std::string_view, std::size_t> place_of_text(texts.size());
  for (const std::string& text : texts) {
    const auto [found, is_new] = place_of_text.try_emplace(text, distinct.size());
    if (is_new) distinct.push_back(describe(text, question_marks, parser));
    rows.push_back({.place = found->second,
                    .bytes = static_cast<std::uint32_t>(text.size()),
                    .characters = static_cast<std::uint32_t>(count_characters(text))});
  }
}

void ExportTexts::add(const DescribedTexts& texts, const std::vector<std::string_view>& query_ids,
                      const std::vector<std::uint32_t>& owners,
                      const std::vector<std::size_t>& with_local_blocks) {
  const std::size_t first_row = rows_.size();
  for (std::size_t place = 0; const DescribedTexts::Row& row : texts.rows) {
    const DescribedText& own = texts.distinct[row.place];
    for (const TableStem& table : own.tables) tables_.emplace_back(rows_.size(), table);
    TextFacts& facts = facts_.emplace_back(own.facts);
    if (facts.skeleton == 0) {
      const std::string_view query_id = query_ids.at(place);
      facts.skeleton =
          query_id.empty() ? hash_of("row " + std::to_string(rows_.size())) : hash_of(query_id);
    }
    rows_.push_back(
        {.bytes = row.bytes, .characters = row.characters, .owner = owners.at(place++)});
  }
  for (const std::size_t place : with_local_blocks) {
    facts_.at(first_row + place).family = Family::kTemporaryTables;
  }
}

std::vector<TextFacts> ExportTexts::finish(std::span<const std::int64_t> stored_bytes) {
  find_cut_texts(stored_bytes);
  find_temporary_tables();
  find_twins();
  const bool has_cut_texts = std::ranges::count_if(rows_, &Row::is_cut) > 1;
  for (std::size_t place = 0; TextFacts& facts : facts_) {
    const Row& row = rows_[place++];
    // What tells cut texts apart may lie in the part that is missing, unless that is a list.
    if (has_cut_texts && row.is_cut && facts.listed_constants == 0) facts.ids = {};
    for (std::uint32_t& id : facts.ids) id = id == 0 ? 0 : id ^ row.owner;
  }
  return std::move(facts_);
}

void ExportTexts::find_cut_texts(std::span<const std::int64_t> stored_bytes) {
  std::uint32_t longest = 0;
  for (const Row& row : rows_) longest = std::max(longest, row.characters);
  for (std::size_t place = 0; place < rows_.size(); ++place) {
    Row& row = rows_[place];
    TextFacts& facts = facts_[place];
    const bool is_shorter = row.bytes > 0 && row.bytes <= stored_bytes[place] - kLeastCutBytes;
    if (is_shorter) facts.stretch(static_cast<double>(stored_bytes[place]) / row.bytes);
    // Much of a query still parses when it is cut, and little of a utility statement.
    const bool may_be_cut = facts.is_mended || !facts.is_utility();
    row.is_cut =
        is_shorter || (may_be_cut && row.characters == longest && longest % kCutLengthStep == 0);
  }
}

void ExportTexts::find_temporary_tables() {
  std::unordered_set<std::uint32_t> temporary;
  for (const auto& [row, table] : tables_) {
    if (table.is_temporary) temporary.insert(table.hash);
  }
  for (const auto& [row, table] : tables_) {
    if (temporary.contains(table.hash)) facts_[row].family = Family::kTemporaryTables;
  }
  for (TextFacts& facts : facts_) {
    if (facts.family == Family::kTemporaryTables) facts.skeleton = facts.loose_skeleton;
  }
}

/// Entries that differ only in something incidental, which their texts alone do not show.
void ExportTexts::find_twins() {
  Tallies twins(facts_.size());
  for (const TextFacts& facts : facts_) ++twins[facts.skeleton];
  std::vector<std::size_t> places;
  Tallies owned;
  Tallies same_trees;
  for (std::size_t place = 0; place < facts_.size(); ++place) {
    const TextFacts& facts = facts_[place];
    const bool has_no_family =
        facts.family == Family::kOtherQueries || facts.family == Family::kOtherUtilities;
    // Texts that were cut to one length look alike without being so.
    if (!has_no_family || rows_[place].is_cut || twins[facts.skeleton] < kFewestTwins) continue;
    places.push_back(place);
    ++owned[both(facts.skeleton, rows_[place].owner)];
    ++same_trees[both(facts.ids.front(), rows_[place].owner)];
  }
  for (const std::size_t place : places) {
    TextFacts& facts = facts_[place];
    const std::uint32_t owner = rows_[place].owner;
    if (facts.ids.front() != 0 && same_trees[both(facts.ids.front(), owner)] >= kFewestTwins) {
      facts.family = Family::kComments;
    } else {
      const bool has_one_owner = owned[both(facts.skeleton, owner)] >= kFewestTwins;
      facts.family = has_one_owner ? Family::kSchemas : Family::kRoles;
    }
  }
}

}  // namespace pgstatsim::texts
