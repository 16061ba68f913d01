#include "workloads/texts/jumble.h"

#include <algorithm>
#include <array>
#include <utility>

#include "workloads/family.h"

namespace pgstatsim::texts {
namespace {

constexpr int kCallsAreNormalizedFrom = 17;

/// A utility statement, its fields that leave the id, and the version from which they do.
struct Normalized {
  std::string_view type;
  std::array<std::string_view, 2> fields;
  int from_version;
};

constexpr std::array<Normalized, 4> kNormalized{{{"TransactionStmt", {"savepoint_name", "gid"}, 17},
                                                 {"DeallocateStmt", {"name"}, 17},
                                                 {"VariableSetStmt", {"args"}, 18},
                                                 {"FetchStmt", {"howMany"}, 19}}};

bool has_no_meaning(std::string_view key) {
  return key.ends_with("location") || key.ends_with("list_start") || key.ends_with("list_end") ||
         key == "inh" || key == "relpersistence" || key == "limitOption";
}

/// The others wrap a name or a list, and are no work of their own.
bool is_type_with_work(std::string_view key) {
  return is_upper(key.front()) && key != "String" && key != "List" && key != "Integer" &&
         key != "A_Star";
}

bool is_type_of_a_value(std::string_view key) { return key == "ParamRef" || key == "A_Const"; }

bool has_only_values(const Node& list) {
  for (const Node& item : list) {
    const Node* inner = &item.front();
    while (inner->key == "TypeCast") inner = &(*inner)["arg"].front();
    if (!is_type_of_a_value(inner->key)) return false;
  }
  return true;
}

bool analyses_its_query(std::string_view type) {
  return type == "DeclareCursorStmt" || type == "ExplainStmt" || type == "CreateTableAsStmt";
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): a ParseTree has a limited depth.
Jumble::Jumble(const Node& statement, int version, bool is_utility)
    // SELECT INTO becomes CREATE TABLE AS, which analyses its query.
    : version_(version), keeps_values_(is_utility && statement.key != "SelectStmt") {
  if (keeps_values_ && !analyses_its_query(statement.key)) unanalysed_query_ = &statement["query"];
  words.reserve(statement.text.size());
  add_field(statement);
}

void Jumble::add_field(const Node& field) {
  if (has_no_meaning(field.key)) return;
  if (is_type_of_a_value(field.key)) {
    add_value(field);
    return;
  }
  add_word(field.key);
  nodes += static_cast<int>(is_type_with_work(field.key));
  switch (field.kind) {
    case Node::Kind::kStructure:
      add_structure(field);
      break;
    case Node::Kind::kList:
      add_list(field.key, field);
      break;
    case Node::Kind::kPlain:
      add_word(field.text);
      break;
  }
}

void Jumble::add_fields(const Node& structure) {
  for (const Node& field : structure) add_field(field);
}

void Jumble::add_value(const Node& value) {
  ++nodes;
  ++constants;
  add_word("$");
  notes_constants |= !keeps_values_;
  if (!keeps_values_) return;
  for (const Node& field : value) {
    if (field.key != "location") words.append(field.key).append(field.text);
  }
}

void Jumble::add_structure(const Node& structure) {
  const std::string_view key = structure.key;
  if (structure.has("relname")) {
    add_relation(structure);
  } else if (key == "ColumnRef" && version_ >= kFirstVersionToMergeQueries) {
    add_column(structure);
  } else if (key == "A_Expr" && structure["kind"].text == "AEXPR_IN") {
    add_in_list(structure);
  } else if ((key == "query" && &structure != unanalysed_query_) ||
             (key == "funccall" && version_ >= kCallsAreNormalizedFrom)) {
    add_analysed(structure);
  } else if (!add_if_normalized(structure)) {
    joins += static_cast<int>(key == "JoinExpr");
    add_fields(structure);
  }
  add_word(")");
}

void Jumble::add_analysed(const Node& structure) {
  const bool kept_values = std::exchange(keeps_values_, false);
  add_fields(structure);
  keeps_values_ = kept_values;
}

void Jumble::add_relation(const Node& relation) {
  const std::string_view name = relation["relname"].text;
  const std::string_view schema = relation["schemaname"].text;
  relations.push_back(
      {.name = name,
       .is_temporary = relation["relpersistence"].text == "t" || schema.starts_with("pg_temp")});
  if (version_ == kAfterRewrite) {
    add_word(name);
  } else if (version_ >= kFirstVersionToMergeQueries && !keeps_values_) {
    add_word(relation.has("alias") ? relation["alias"]["aliasname"].text : name);
  } else {
    add_word(schema);
    add_word(name);
  }
}

/// Its table and its name, without any schema.
void Jumble::add_column(const Node& column) {
  const Node& parts = column["fields"];
  for (std::uint32_t left = parts.size; const Node& part : parts) {
    if (left-- <= 2) add_word(part.has("String") ? part["String"]["sval"].text : "*");
  }
}

/// Analysis makes an array of it.
void Jumble::add_in_list(const Node& expression) {
  for (const Node& field : expression) {
    if (field.key == "rexpr") {
      add_word("elements");
      add_list("elements", field["List"]["items"]);
    } else {
      add_field(field);
    }
  }
}

bool Jumble::add_if_normalized(const Node& statement) {
  if (!statement.key.ends_with("Stmt")) return false;
  const auto* const rule = std::ranges::find(kNormalized, statement.key, &Normalized::type);
  // SET TRANSACTION keeps its values.
  if (rule == kNormalized.end() || version_ < rule->from_version ||
      statement["kind"].text == "VAR_SET_MULTI") {
    return false;
  }
  // These change the role after parsing, so their entry is not the one that parsing would make.
  const std::string_view name = statement["name"].text;
  const bool is_merged_without_a_note = name == "role" || name == "session_authorization";
  for (const Node& field : statement) {
    if (std::ranges::count(rule->fields, field.key) == 0) {
      add_field(field);
    } else {
      notes_constants |= !is_merged_without_a_note;
    }
  }
  return true;
}

void Jumble::add_list(std::string_view key, const Node& list) {
  const auto items = static_cast<int>(list.size);
  const bool is_long_array = key == "elements" && items > 1;
  if (key == "fromClause") joins += items - 1;
  has_many_rows |= key == "valuesLists" && items > 1;
  has_row_list |= is_long_array && list.front().has("RowExpr");
  if (version_ == kAfterRewrite && (key == "elements" || key == "valuesLists")) return;
  if (is_long_array && version_ >= kFirstVersionToMergeQueries && !keeps_values_ &&
      has_only_values(list)) {
    nodes += items;
    constants += items;
    listed_constants += items;
    notes_constants = true;
    return;
  }
  for (const Node& item : list) add_fields(item);
}
// NOLINTEND(misc-no-recursion)

}  // namespace pgstatsim::texts
