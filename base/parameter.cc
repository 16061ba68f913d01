#include "base/parameter.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/characters.h"
#include "base/wording.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim {
namespace {

/// No smaller value matters to a server, and the models would overflow on dividing by one.
constexpr double kNegligible = 1e-30;

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.emplace_back(trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

[[noreturn]] void refuse(const Parameter& parameter, std::string_view text,
                         const std::string& wanted) {
  throw InputError(std::string(parameter.name) + " must be " + wanted + ", not " + quote(text));
}

std::optional<double> to_number(std::string_view text) {
  std::string digits(text.starts_with('+') ? text.substr(1) : text);
  std::erase(digits, '_');
  double value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value >= 0 && value < kNegligible ? 0 : value;
}

/// A setting that is a time may have one of PostgreSQL's units.
std::optional<double> to_quantity(const Parameter& parameter, std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 6> kMilliseconds{
      {{"us", 1e-3}, {"ms", 1}, {"s", 1e3}, {"min", 6e4}, {"h", 3.6e6}, {"d", 8.64e7}}};
  const auto find = [&](std::string_view unit) {
    return std::ranges::find(kMilliseconds, unit, &std::pair<std::string_view, double>::first);
  };
  const std::size_t unit_start = text.find_last_of("0123456789. ") + 1;
  const auto* const own = find(parameter.unit);
  const auto* const given = find(text.substr(unit_start));
  if (parameter.setting.empty() || own == kMilliseconds.end() || given == kMilliseconds.end())
    return to_number(text);
  const std::optional<double> value = to_number(trim(text.substr(0, unit_start)));
  return value ? std::optional(*value * given->second / own->second) : std::nullopt;
}

double parse_number(const Parameter& parameter, std::string_view text) {
  const bool is_whole = parameter.kind == Parameter::Kind::kInteger;
  const std::optional<double> value = to_quantity(parameter, text);
  if (!value || std::isnan(*value) || *value < parameter.min || *value > parameter.max ||
      (is_whole && *value != std::floor(*value))) {
    refuse(parameter, text,
           std::string(is_whole ? "a whole number" : "a number") + " from " +
               format_number(parameter.min) + " to " + format_number(parameter.max));
  }
  return *value;
}

bool parse_switch(const Parameter& parameter, std::string_view text) {
  const std::string word = in_lower_case(text);
  if (word == "on" || word == "true" || word == "yes" || word == "1") return true;
  if (word == "off" || word == "false" || word == "no" || word == "0") return false;
  refuse(parameter, text, "on or off");
}

std::string parse_choice(const Parameter& parameter, std::string_view text) {
  const std::vector<std::string> choices = parameter.choice_list();
  const auto is_choice = [&](const std::string& word) {
    return std::ranges::find(choices, word) != choices.end();
  };
  std::string word = in_lower_case(text);
  if (word == "true" && is_choice("on")) return "on";
  if (word == "false" && is_choice("off")) return "off";
  // A release such as 15.4 or 9.6.10 stands for its major version.
  const bool is_release = word.find_first_not_of("0123456789.") == std::string::npos &&
                          word.find('.') != std::string::npos && !word.ends_with('.');
  if (is_release && !is_choice(word)) word.resize(word.rfind('.'));
  if (!is_choice(word)) refuse(parameter, text, list_alternatives(choices));
  return word;
}

}  // namespace

std::vector<std::string> Parameter::choice_list() const {
  return choices.empty() ? std::vector<std::string>{} : split(choices, '|');
}

std::vector<std::string> Parameter::words(std::string_view text) const {
  const std::vector<std::string> known = choice_list();
  std::vector<std::string> given = split(in_lower_case(text), '+');
  for (std::string& word : given) {
    std::ranges::replace(word, '-', '_');
    if (std::ranges::count(known, word) > 0) continue;
    throw InputError(std::string(name) + " has no " + quote(word) + "; did you mean " +
                     nearest_name(word, known) + "?");
  }
  return given;
}

Parameter::Value Parameter::parse(std::string_view text) const {
  switch (kind) {
    case Kind::kInteger:
    case Kind::kNumber:
      return parse_number(*this, trim(text));
    case Kind::kSwitch:
    case Kind::kFlag:
      return parse_switch(*this, trim(text));
    case Kind::kChoice:
      return parse_choice(*this, trim(text));
    case Kind::kName:
      if (trim(text).empty()) refuse(*this, text, "a name or a file");
      break;
    case Kind::kWords:
      words(text);
      return in_lower_case(trim(text));
    case Kind::kOverrides:
      split_overrides(*this, text);
      break;
  }
  return std::string(text);
}

const Parameter& find_parameter(const ParameterList& known, std::string_view name) {
  std::string key(name);
  std::ranges::replace(key, '-', '_');
  // People also write the settings as postgresql.conf has them.
  constexpr std::string_view kPrefix = "pg_stat_statements.";
  if (key.starts_with(kPrefix)) key.erase(0, kPrefix.size());
  std::ranges::replace(key, '.', '_');
  const auto found = std::ranges::find(known, key, &Parameter::name);
  if (found != known.end()) return **found;
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const Parameter* parameter : known) names.emplace_back(parameter->name);
  throw InputError("unknown parameter " + quote(name) + "; did you mean " +
                   nearest_name(key, names) + "?");
}

Overrides split_overrides(const Parameter& parameter, std::string_view text) {
  Overrides overrides;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const std::string_view piece = text.substr(start, end - start);
    const std::size_t equals = piece.find('=');
    if (equals != std::string_view::npos) {
      overrides.emplace_back(trim(piece.substr(0, equals)), trim(piece.substr(equals + 1)));
    } else if (overrides.empty()) {
      refuse(parameter, text, "KEY=VALUE");
    } else {
      overrides.back().second.append(",").append(piece);  // A comma inside a file's name.
    }
    start = end + 1;
  }
  return overrides;
}

}  // namespace pgstatsim
