#include "workloads/texts/text_facts.h"

#include <algorithm>
#include <optional>
#include <string>

#include "workloads/texts/jumble.h"
#include "workloads/texts/mending.h"

namespace pgstatsim::texts {
namespace {

/// Texts may have megabytes. This much shows what a statement is, and cannot nest deeply enough to
/// overflow the parser's stack.
constexpr std::size_t kReadCharacters = 16'000;
constexpr std::size_t kLooselyReadBytes = 600;
constexpr float kNodesPerToken = 0.7F;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Each run of digits becomes one mark, and so does each word that is a hexadecimal number.
std::uint32_t hash_without_numbers(std::string_view text, std::string_view mark) {
  const auto is_hexadecimal = [](char byte) {
    return is_digit(byte) || (byte >= 'a' && byte <= 'f');
  };
  std::string left;
  std::size_t copied = 0;
  for (std::size_t digit = 0; digit < text.size(); ++digit) {
    if (!is_digit(text[digit])) continue;
    std::size_t start = digit;
    std::size_t end = digit;
    while (start > copied && is_hexadecimal(text[start - 1])) --start;
    while (end < text.size() && is_hexadecimal(text[end])) ++end;
    if ((start > 0 && is_in_word(text[start - 1])) ||
        (end < text.size() && is_in_word(text[end]))) {
      for (start = end = digit; end < text.size() && is_digit(text[end]);) ++end;
    }
    left.append(text.substr(copied, start - copied)).append(mark);
    copied = digit = end;
  }
  return hash_of(left.append(text.substr(copied)));
}

DescribedText shape_of(const Jumble& jumble, Command command) {
  DescribedText described{
      .facts = {.nodes = static_cast<float>(jumble.nodes),
                .constants = static_cast<float>(jumble.constants),
                .listed_constants = static_cast<float>(jumble.listed_constants),
                .tables = static_cast<float>(jumble.relations.size()),
                .joins = static_cast<float>(jumble.joins),
                .loose_skeleton = hash_without_numbers(
                    std::string_view(jumble.words).substr(0, kLooselyReadBytes), ""),
                .command = command,
                .noted_from_version = kNeverNoted}};
  for (const auto& [name, is_temporary] : jumble.relations) {
    described.tables.push_back(
        {.hash = hash_without_numbers(name, "#"), .is_temporary = is_temporary});
  }
  return described;
}

DescribedText describe_planned(const Node& statement, Command command) {
  const Jumble jumble(statement, kFirstVersionToMergeQueries, false);
  DescribedText described = shape_of(jumble, command);
  TextFacts& facts = described.facts;
  if (jumble.notes_constants) facts.noted_from_version = 0;
  if (jumble.listed_constants > 0 || jumble.has_row_list) facts.family = Family::kInLists;
  if (jumble.has_many_rows) facts.family = Family::kMultiRowValues;
  const std::uint32_t id = jumble.id();
  const bool is_merged_further = jumble.has_many_rows || jumble.has_row_list;
  facts.skeleton = is_merged_further ? Jumble(statement, kAfterRewrite, false).id() : id;
  // In earlier versions, a row's own id already says all about a planned statement.
  for (std::size_t era = 0; era < facts.ids.size(); ++era) {
    if (kVersionsWithNewIds[era] >= kFirstVersionToMergeQueries) facts.ids[era] = id;
  }
  return described;
}

Family family_of_utility(const Node& statement) {
  const std::string_view type = statement.key;
  if (type == "VariableSetStmt") return Family::kSet;
  if (type == "DoStmt") return Family::kDoBlocks;
  if (type == "CallStmt") return Family::kCalls;
  if (type == "DeallocateStmt") return Family::kPreparedNames;
  if (is_among(type, {"DeclareCursorStmt", "FetchStmt", "ClosePortalStmt"}))
    return Family::kCursors;
  if (type == "TransactionStmt" && statement.has("savepoint_name")) return Family::kSavepoints;
  if (type == "TransactionStmt" && statement["kind"].text.find("PREPARE") != std::string_view::npos)
    return Family::kPreparedNames;
  return Family::kOtherUtilities;
}

DescribedText describe_utility(const Node& statement, Command command) {
  Jumble newest(statement, kVersionsWithNewIds.back(), true);
  if (statement.key == "DropStmt") {
    for (const Node& object : statement["objects"]) {
      if (!object.has("List")) continue;
      newest.relations.push_back({.name = object["List"]["items"].back()["String"]["sval"].text});
    }
  }
  DescribedText described = shape_of(newest, command);
  TextFacts& facts = described.facts;
  const auto take_id = [&facts](std::size_t era, const Jumble& jumble) {
    facts.ids[era] = jumble.id();
    if (!jumble.notes_constants) return;
    facts.noted_from_version =
        std::min(facts.noted_from_version, static_cast<std::uint8_t>(kVersionsWithNewIds[era]));
  };
  const std::size_t newest_era = kVersionsWithNewIds.size() - 1;
  for (std::size_t era = 0; era < newest_era; ++era) {
    take_id(era, Jumble(statement, kVersionsWithNewIds[era], true));
  }
  take_id(newest_era, newest);
  facts.family = family_of_utility(statement);
  const bool is_all_rewritten =
      facts.family == Family::kDoBlocks || facts.family == Family::kCursors;
  facts.skeleton =
      is_all_rewritten ? hash_of(statement.key) : Jumble(statement, kAfterRewrite, true).id();
  return described;
}

std::optional<DescribedText> describe_if_sql(const std::string& text, const SqlParser& parser) {
  std::optional<std::string> json = parser.parse(text);
  if (!json) return std::nullopt;
  const ParseTree tree(std::move(*json));
  const bool is_prepared = tree.statement().key == "PrepareStmt";
  const Node& statement = is_prepared ? tree.statement()["query"].front() : tree.statement();
  const std::string_view type = statement.key;
  if (type.empty()) return std::nullopt;

  DescribedText described;
  if (type == "SelectStmt" && !statement.has("intoClause")) {
    described = describe_planned(statement, Command::kSelect);
  } else if (is_among(type, {"InsertStmt", "UpdateStmt", "DeleteStmt", "MergeStmt"})) {
    described = describe_planned(statement, Command::kWrite);
  } else {
    described = describe_utility(
        statement, type == "TransactionStmt" ? Command::kTransactionControl : Command::kUtility);
  }
  described.facts.is_prepared = is_prepared;
  return described;
}

TextFacts guess_from_tokens(const std::vector<std::string>& tokens) {
  // A text cut off inside its leading comment tells nothing, and most statements are planned.
  if (tokens.empty()) return {.is_guessed = true};
  const std::string first = in_lower_case(tokens.front());
  const bool writes = is_among(first, {"insert", "update", "delete", "merge"});
  if (!writes && !is_among(first, {"select", "with", "values", "table", "("})) {
    return {.nodes = 1,
            .command = Command::kUtility,
            .family = Family::kOtherUtilities,
            .noted_from_version = kNeverNoted,
            .is_guessed = true};
  }
  const auto is_constant = [](const std::string& token) { return token.starts_with('$'); };
  return {.nodes = kNodesPerToken * static_cast<float>(tokens.size()),
          .constants = static_cast<float>(std::ranges::count_if(tokens, is_constant)),
          .command = writes ? Command::kWrite : Command::kSelect,
          .is_guessed = true};
}

DescribedText describe_start(std::string_view start, bool question_marks, const SqlParser& parser) {
  std::vector<std::string> readings{with_plain_spaces(start)};
  // Even then a ? may be an operator.
  if (question_marks && start.find('?') != std::string_view::npos) {
    readings.insert(readings.begin(), with_placeholders(readings.front()));
  }
  for (const std::string& reading : readings) {
    if (auto described = describe_if_sql(reading, parser)) return std::move(*described);
  }
  const std::vector<std::string> tokens = parser.tokens_of(readings.front());
  for (const std::string& mended : mended_texts(tokens)) {
    if (auto described = describe_if_sql(mended, parser)) {
      described->facts.is_mended = true;
      return std::move(*described);
    }
  }
  return {.facts = guess_from_tokens(tokens)};
}

float count_hidden_lists(std::string_view text) {
  constexpr std::string_view kSquashedList = "/*, ... */";
  float lists = 0;
  for (std::size_t at = 0; (at = text.find(kSquashedList, at)) != std::string_view::npos; ++at)
    ++lists;
  return lists;
}

}  // namespace

void TextFacts::stretch(double factor) {
  if (is_utility()) return;
  for (float* amount : {&nodes, &constants, &listed_constants}) {
    *amount = static_cast<float>(*amount * factor);
  }
}

void TextFacts::apply_to(ExportedEntry& entry) const {
  entry.command = command;
  entry.family = family;
  entry.skeleton = skeleton;
  entry.later_ids = ids;
  entry.is_prepared = is_prepared;
  entry.has_constants = noted_from_version != kNeverNoted;
  entry.noted_from_version = noted_from_version;
  entry.has_text = nodes > 0;
  if (entry.has_text) entry.shape.nodes = nodes;
  entry.shape.constants = constants;
  entry.shape.listed_constants = listed_constants;
  entry.shape.tables = tables;
  entry.shape.join_steps = join_steps_of(joins);
  entry.hidden_lists = hidden_lists;
}

DescribedText describe(std::string_view text, bool question_marks, const SqlParser& parser) {
  if (text.empty()) return {};
  const std::string_view start = first_characters(text, kReadCharacters);
  DescribedText described = describe_start(start, question_marks, parser);
  TextFacts& facts = described.facts;
  if (!facts.is_guessed) facts.hidden_lists = count_hidden_lists(start);
  if (start.size() == text.size()) return described;

  facts.stretch(static_cast<double>(text.size()) / static_cast<double>(start.size()));
  // A list at the end may go on for any length. Anything else there tells rows apart.
  if (!facts.is_utility() && facts.listed_constants == 0) facts.ids = {};
  if (facts.family == Family::kInLists || facts.family == Family::kMultiRowValues) return described;
  const std::uint32_t rest = hash_of(text.substr(start.size()));
  for (std::uint32_t& id : facts.ids) id = id == 0 ? 0 : id ^ rest;
  facts.skeleton ^= rest;
  return described;
}

}  // namespace pgstatsim::texts
