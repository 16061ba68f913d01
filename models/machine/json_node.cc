#include "models/machine/json_node.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/wording.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim {

std::optional<JsonNode> JsonNode::find(const std::string& key) const {
  const auto found = value_->find(key);
  if (found == value_->end() || found->is_null()) return std::nullopt;
  return JsonNode(*found, path_of(key));
}

JsonNode JsonNode::at(const std::string& key) const {
  if (!value_->contains(key)) throw InputError(path_of(key) + " is missing");
  return {value_->at(key), path_of(key)};
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::children() const {
  if (!text().empty()) throw InputError(path_ + " must be an object or a list");
  std::vector<std::pair<std::string, JsonNode>> result;
  for (auto child = value_->begin(); value_->is_structured() && child != value_->end(); ++child) {
    const std::string key = value_->is_object() ? child.key() : "";
    result.emplace_back(key, JsonNode(*child, key.empty() ? path_ : path_of(key)));
  }
  return result;
}

void JsonNode::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& [key, child] : children()) {
    if (std::ranges::find(keys, key) != keys.end()) continue;
    throw InputError("unknown key " + quote(path_of(key)) + "; did you mean " +
                     nearest_name(key, keys) + "?");
  }
}

std::string JsonNode::text() const {
  if (value_->is_structured()) return {};
  return value_->is_string() ? value_->get<std::string>() : value_->dump();
}

double JsonNode::number(double min, double max, Parameter::Kind kind) const {
  const Parameter limits{.name = path_, .kind = kind, .min = min, .max = max, .help = {}};
  return std::get<double>(limits.parse(text()));
}

std::string JsonNode::choice(std::string_view choices) const {
  const Parameter limits{
      .name = path_, .kind = Parameter::Kind::kChoice, .choices = choices, .help = {}};
  return std::get<std::string>(limits.parse(text()));
}

std::string JsonNode::path_of(const std::string& key) const {
  // A key may be of any length and hold line ends, and every child copies its parent's path.
  const std::string quoted = quote(key);
  const std::string shown = quoted.substr(1, quoted.size() - 2);
  return path_.empty() ? shown : path_ + "." + shown;
}

}  // namespace pgstatsim
