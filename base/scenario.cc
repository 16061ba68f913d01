#include "base/scenario.h"

#include <algorithm>

#include "base/wording.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim {

void Scenario::check_overrides(const Parameter& overrides, std::string_view text) const {
  for (const auto& [name, value] : split_overrides(overrides, text)) {
    try {
      const Parameter& parameter = find_parameter(*known_, name);
      if (parameter.holds_for_both && !(parameter.may_be_anchored && overrides.name == "anchor")) {
        throw InputError(std::string(parameter.name) +
                         " holds for the whole prediction, so give it as a parameter of its own");
      }
      parameter.parse(value);
    } catch (const InputError& error) {
      throw InputError("in " + std::string(overrides.name) + ": " + error.what());
    }
  }
}

void Scenario::set(std::string_view name, std::string_view text) {
  const Parameter& parameter = find_parameter(*known_, name);
  if (parameter.kind == Parameter::Kind::kOverrides) check_overrides(parameter, text);
  origins_.erase(parameter.name);
  given_.insert_or_assign(parameter.name, parameter.parse(text));
}

void Scenario::set_from(std::string origin, std::string_view name, std::string_view text) {
  set(name, text);
  origins_[find_parameter(*known_, name).name] = std::move(origin);
}

std::string Scenario::name_of(const Parameter& parameter) const {
  if (!has(parameter)) return "the default " + std::string(parameter.name);
  const auto found = origins_.find(parameter.name);
  return found == origins_.end() ? std::string(parameter.name) : found->second;
}

bool Scenario::has_from_user(std::string_view prefix) const {
  return std::ranges::any_of(given_, [&](const auto& given) {
    return given.first.starts_with(prefix) && !origins_.contains(given.first);
  });
}

std::optional<double> Scenario::given_number(const Parameter& parameter) const {
  return has(parameter) ? std::optional(number(parameter)) : std::nullopt;
}

Scenario Scenario::changed_by(const Overrides& changes) const {
  Scenario changed = *this;
  for (const auto& [name, value] : changes) changed.set(name, value);
  return changed;
}

Scenario Scenario::changed_by(const Parameter& overrides) const {
  return has(overrides) ? changed_by(split_overrides(overrides, text(overrides))) : *this;
}

void Scenario::refuse_without(const Parameter& given, const Parameter& needed) const {
  if (!has(given) || has(needed)) return;
  throw InputError(std::string(given.name) + " has no effect without " + std::string(needed.name) +
                   "; give that too");
}

void Scenario::refuse_both(const Parameter& first, const Parameter& second,
                           std::string_view why) const {
  if (!has(first) || !has(second)) return;
  throw InputError(name_of(first) + " and " + name_of(second) +
                   " contradict each other: " + std::string(why) + "; give only one");
}

Parameter::Value Scenario::value(const Parameter& parameter) const {
  const auto found = given_.find(parameter.name);
  return found != given_.end() ? found->second : parameter.parse(parameter.default_value);
}

}  // namespace pgstatsim
