#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace pgstatsim {

/// The one declaration of a scenario's parameter. Flags, TOML keys, Python keywords and the
/// reference page are all made from it.
struct Parameter {
  enum class Kind : std::uint8_t {
    kInteger,
    kNumber,
    kSwitch,     ///< on or off.
    kFlag,       ///< A switch that takes no value on the command line.
    kChoice,     ///< One of `choices`.
    kName,       ///< A name or the path of a file.
    kWords,      ///< Some of `choices`, joined by plus signs.
    kOverrides,  ///< KEY=VALUE pairs for other parameters, separated by commas.
  };
  using Value = std::variant<double, bool, std::string>;

  std::string_view name;
  Kind kind = Kind::kNumber;
  std::string_view unit = {};
  std::string_view default_value = {};  ///< Empty where there is none, or it depends on others.
  std::string_view default_rule = {};   ///< How it then comes about, in words.
  double min = 0;
  double max = 0;
  std::string_view choices = {};  ///< Separated by '|'.
  std::string_view help;
  bool holds_for_both = false;    ///< For both servers of a prediction, so no override may name it.
  bool may_be_anchored = false;   ///< The anchor may name it all the same.
  bool is_file = false;           ///< Its value can only be the path of a file.
  std::string_view setting = {};  ///< PostgreSQL's name, if a server's configuration can give it.
  bool is_library = false;        ///< A switch that is on if a preload list has its name.

  std::vector<std::string> choice_list() const;

  /// Splits a value of kWords. Throws InputError.
  std::vector<std::string> words(std::string_view text) const;

  /// Throws InputError unless `text` is a value of this parameter.
  Value parse(std::string_view text) const;
};

using ParameterList = std::vector<const Parameter*>;

/// The parameter of that name, in which a dash or a dot counts as an underscore. Throws InputError.
const Parameter& find_parameter(const ParameterList& known, std::string_view name);

using Overrides = std::vector<std::pair<std::string, std::string>>;

/// Splits the value of a kOverrides parameter.
Overrides split_overrides(const Parameter& parameter, std::string_view text);

}  // namespace pgstatsim
