#include "base/scenario.h"

#include <algorithm>

#include "base/wording.h"
#include "models/feature/feature.h"
#include "models/postgres/parameters.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim {
namespace {

void check_overrides(const Parameter& overrides, std::string_view text) {
  for (const auto& [name, value] : split_overrides(overrides, text)) {
    try {
      const Parameter& parameter = find_parameter(name);
      if (std::ranges::count(parameters::kOfTheQuestion, &parameter) > 0) {
        throw InputError(std::string(parameter.name) + " holds for the whole prediction");
      }
      parameter.parse(value);
    } catch (const InputError& error) {
      throw InputError("in " + std::string(overrides.name) + ": " + error.what());
    }
  }
}

}  // namespace

const std::vector<const Parameter*>& all_parameters() {
  static const std::vector<const Parameter*> kAll = [] {
    std::vector<const Parameter*> all(parameters::kOfTheServer.begin(),
                                      parameters::kOfTheServer.end());
    for (const FeatureKind& kind : feature_kinds()) {
      all.insert(all.end(), kind.parameters.begin(), kind.parameters.end());
    }
    all.insert(all.end(), parameters::kOfTheQuestion.begin(), parameters::kOfTheQuestion.end());
    return all;
  }();
  return kAll;
}

const Parameter& find_parameter(std::string_view name) {
  std::string key(name);
  std::ranges::replace(key, '-', '_');
  // People also write the settings as postgresql.conf has them.
  constexpr std::string_view kPrefix = "pg_stat_statements.";
  if (key.starts_with(kPrefix)) key.erase(0, kPrefix.size());
  const auto found = std::ranges::find(all_parameters(), key, &Parameter::name);
  if (found != all_parameters().end()) return **found;
  std::vector<std::string> names;
  for (const Parameter* parameter : all_parameters()) names.emplace_back(parameter->name);
  throw InputError("unknown parameter " + quote(name) + "; did you mean " +
                   nearest_name(key, names) + "?");
}

Scenario::Scenario(std::initializer_list<std::pair<std::string_view, std::string_view>> settings) {
  for (const auto& [name, text] : settings) set(name, text);
}

void Scenario::set(std::string_view name, std::string_view text) {
  const Parameter& parameter = find_parameter(name);
  if (parameter.kind == Parameter::Kind::kOverrides) check_overrides(parameter, text);
  given_.insert_or_assign(parameter.name, parameter.parse(text));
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
  throw InputError(std::string(first.name) + " and " + std::string(second.name) +
                   " contradict each other: " + std::string(why) + "; give only one");
}

Parameter::Value Scenario::value(const Parameter& parameter) const {
  const auto found = given_.find(parameter.name);
  return found != given_.end() ? found->second : parameter.parse(parameter.default_value);
}

}  // namespace pgstatsim
