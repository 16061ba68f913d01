#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/parameter.h"

namespace pgstatsim {

/// A value of a JSON document that knows its place, for messages. All of it throws InputError.
class JsonNode {
 public:
  JsonNode(const nlohmann::json& value, std::string path)
      : value_(&value), path_(std::move(path)) {}

  /// For an optional key, which null leaves out too.
  std::optional<JsonNode> find(const std::string& key) const;
  JsonNode at(const std::string& key) const;

  /// The items of a list have empty keys.
  std::vector<std::pair<std::string, JsonNode>> children() const;

  void allow_only(const std::vector<std::string>& keys) const;

  /// A number is as good as its text, and a text as good as the number that it spells.
  std::string text() const;
  double number(double min, double max, Parameter::Kind kind = Parameter::Kind::kNumber) const;
  int count(double max) const {
    return static_cast<int>(number(1, max, Parameter::Kind::kInteger));
  }
  std::string choice(std::string_view choices) const;

 private:
  std::string path_of(const std::string& key) const;

  const nlohmann::json* value_;
  std::string path_;
};

}  // namespace pgstatsim
