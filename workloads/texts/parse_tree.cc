#include "workloads/texts/parse_tree.h"

#include <memory>
#include <utility>

namespace pgstatsim::texts {
namespace {

constexpr std::size_t kDeepestNesting = 1000;
constexpr std::size_t kFewestBytesOfAUsualNode = 8;
constexpr Node kNoNode;

/// `at` is at the opening quote, and is left behind the closing one.
std::string_view take_string(const char*& at) {
  const char* const start = ++at;
  while (*at != '"') at += *at == '\\' ? 2 : 1;
  return {start, at++};
}

std::string_view take_number_or_word(const char*& at) {
  const char* const start = at;
  while (*at != ',' && *at != '}' && *at != ']') ++at;
  return {start, at};
}

}  // namespace

const Node& Node::operator[](std::string_view field) const {
  for (const Node& node : *this) {
    if (node.key == field) return node;
  }
  return kNoNode;
}

const Node& Node::front() const { return size == 0 ? kNoNode : *begin(); }

const Node& Node::back() const {
  const Node* last = &kNoNode;
  for (const Node& node : *this) last = &node;
  return *last;
}

ParseTree::ParseTree(std::string json) : json_(std::move(json)) {
  nodes_.reserve(json_.size() / kFewestBytesOfAUsualNode);
  nodes_.push_back({.text = json_, .kind = Node::Kind::kStructure});
  std::vector<std::size_t> open{0};
  for (const char* at = json_.c_str() + 1; !open.empty();) {
    Node& outer = nodes_[open.back()];
    if (*at == '}' || *at == ']') {
      outer.text = {std::to_address(outer.text.begin()), ++at};
      outer.nodes = static_cast<std::uint32_t>(nodes_.size() - open.back());
      open.pop_back();
      continue;
    }
    if (*at == ',') ++at;
    ++outer.size;
    Node node;
    if (outer.kind == Node::Kind::kStructure) {
      node.key = take_string(at);
      ++at;
    }
    if (*at == '{' || *at == '[') {
      node.kind = *at == '{' ? Node::Kind::kStructure : Node::Kind::kList;
      node.text = {at++, 1};
      open.push_back(nodes_.size());
    } else {
      node.text = *at == '"' ? take_string(at) : take_number_or_word(at);
    }
    nodes_.push_back(node);
    if (open.size() > kDeepestNesting) {
      nodes_.assign(1, kNoNode);
      return;
    }
  }
}

}  // namespace pgstatsim::texts
