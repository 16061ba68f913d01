#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pgstatsim::texts {

/// A value in a parse tree. Those inside it follow it in memory, so it cannot be copied out.
struct Node {
  enum class Kind : std::uint8_t { kPlain, kStructure, kList };

  struct Iterator {
    const Node* node;
    const Node& operator*() const { return *node; }
    void operator++() { node += node->nodes; }
    bool operator==(const Iterator&) const = default;
  };

  std::string_view key = {};   ///< Empty in a list.
  std::string_view text = {};  ///< As it stands in the JSON, but without a string's quotes.
  std::uint32_t nodes = 1;     ///< With itself.
  std::uint32_t size = 0;      ///< Its fields or items.
  Kind kind = Kind::kPlain;

  Iterator begin() const { return {this + 1}; }
  Iterator end() const { return {this + nodes}; }

  /// These give an empty node where there is none. O(size).
  const Node& operator[](std::string_view field) const;
  const Node& front() const;
  const Node& back() const;

  bool has(std::string_view field) const { return !(*this)[field].key.empty(); }
};

/// The first statement of what libpg_query writes. That JSON has no spaces and no errors, and its
/// strings are only compared. So this merely notes where each value lies, and copies and
/// unescapes nothing, as a JSON library would.
class ParseTree {
 public:
  explicit ParseTree(std::string json);
  ParseTree(const ParseTree&) = delete;
  ParseTree& operator=(const ParseTree&) = delete;
  ~ParseTree() = default;

  /// Its key is its type. That is empty if there is none, or if it nests too deeply to be walked.
  const Node& statement() const { return nodes_.front()["stmts"].front()["stmt"].front(); }

 private:
  std::string json_;
  std::vector<Node> nodes_;
};

}  // namespace pgstatsim::texts
