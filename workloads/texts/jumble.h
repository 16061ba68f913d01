#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/texts/characters.h"
#include "workloads/texts/parse_tree.h"

namespace pgstatsim::texts {

/// Stands for a version in which the application no longer sends lists of any kind.
inline constexpr int kAfterRewrite = 100;

/// Walks a parse tree as PostgreSQL does for a query id, and counts what it meets. O(nodes).
///
/// The server walks the analysed tree, in which a table is an OID. So equal ids here mean only that
/// nothing in the text keeps two statements apart.
class Jumble {
 public:
  struct Relation {
    std::string_view name;
    bool is_temporary = false;  ///< As far as the text shows.
  };

  Jumble(const Node& statement, int version, bool is_utility);

  std::uint32_t id() const { return hash_of(words); }

  std::string words;  ///< All that enters the id.
  int nodes = 0;
  int constants = 0;
  int listed_constants = 0;  ///< Of those, the ones in lists that version 18 squashes.
  int joins = 0;             ///< Tables beyond the first of each FROM clause.
  bool has_row_list = false;
  bool has_many_rows = false;
  bool notes_constants = false;  ///< The server notes the place of one, to normalize it.
  std::vector<Relation> relations;

 private:
  void add_word(std::string_view word) { words.append(word).push_back(' '); }
  void add_field(const Node& field);
  void add_fields(const Node& structure);
  void add_value(const Node& value);
  void add_structure(const Node& structure);
  void add_analysed(const Node& structure);
  void add_relation(const Node& relation);
  void add_column(const Node& column);
  void add_in_list(const Node& expression);
  bool add_if_normalized(const Node& statement);
  void add_list(std::string_view key, const Node& list);

  int version_;
  bool keeps_values_;
  const Node* unanalysed_query_ = nullptr;
};

}  // namespace pgstatsim::texts
