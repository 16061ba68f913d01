#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/parameter.h"

namespace pgstatsim {

/// A question as the user put it: the parameters that were given, each valid on its own.
class Scenario {
 public:
  /// `known` must outlive it.
  explicit Scenario(const ParameterList& known) : known_(&known) {}

  /// Throws InputError for an unknown name or a bad value.
  void set(std::string_view name, std::string_view text);

  /// For a value that the user did not give. Messages then call it `origin`.
  void set_from(std::string origin, std::string_view name, std::string_view text);

  void set_number(const Parameter& parameter, double value) { given_[parameter.name] = value; }
  void unset(std::string_view name) { given_.erase(name); }

  bool has(const Parameter& parameter) const { return given_.contains(parameter.name); }
  /// Whether the user, and no file, has given a parameter whose name starts so.
  bool has_from_user(std::string_view prefix) const;
  const std::map<std::string_view, Parameter::Value>& given() const { return given_; }

  /// These fall back on the declared default, which there must then be.
  double number(const Parameter& parameter) const { return std::get<double>(value(parameter)); }
  bool is_on(const Parameter& parameter) const { return std::get<bool>(value(parameter)); }
  std::string text(const Parameter& parameter) const {
    return std::get<std::string>(value(parameter));
  }

  /// What a message calls the parameter's value.
  std::string name_of(const Parameter& parameter) const;

  std::optional<double> given_number(const Parameter& parameter) const;

  Scenario changed_by(const Overrides& changes) const;

  /// The same for the KEY=VALUE pairs that `overrides` holds.
  Scenario changed_by(const Parameter& overrides) const;

  /// Throws InputError if the first was given and the second not.
  void refuse_without(const Parameter& given, const Parameter& needed) const;

  /// Throws InputError if both were given.
  void refuse_both(const Parameter& first, const Parameter& second, std::string_view why) const;

 private:
  Parameter::Value value(const Parameter& parameter) const;
  void check_overrides(const Parameter& overrides, std::string_view text) const;

  const ParameterList* known_;
  std::map<std::string_view, Parameter::Value> given_;
  std::map<std::string_view, std::string> origins_;
};

}  // namespace pgstatsim
