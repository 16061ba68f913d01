#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/feature/feature.h"

/// Declarations of PostgreSQL's settings, which come in a few kinds, and ways to turn them down.
namespace pgstatsim::monitoring {

/// PostgreSQL's limit for a setting that is a whole number.
inline constexpr double kLargestInteger = 2'147'483'647;

constexpr Parameter library(std::string_view name, std::string_view help) {
  return {.name = name,
          .kind = Parameter::Kind::kSwitch,
          .default_rule = "on if a preload list has it, or one of its settings is given",
          .help = help,
          .is_library = true};
}

/// These take the parameter's name, and then PostgreSQL's.
constexpr Parameter on_or_off(std::string_view name, std::string_view setting,
                              std::string_view default_value, std::string_view help) {
  return {.name = name,
          .kind = Parameter::Kind::kSwitch,
          .default_value = default_value,
          .help = help,
          .setting = setting};
}

/// The first choice is the default.
constexpr Parameter one_of(std::string_view name, std::string_view setting,
                           std::string_view choices, std::string_view help) {
  return {.name = name,
          .kind = Parameter::Kind::kChoice,
          .default_value = choices.substr(0, choices.find('|')),
          .choices = choices,
          .help = help,
          .setting = setting};
}

constexpr Parameter threshold(std::string_view name, std::string_view setting,
                              std::string_view help) {
  return {.name = name,
          .unit = "ms",
          .default_value = "-1",
          .min = -1,
          .max = kLargestInteger,
          .help = help,
          .setting = setting};
}

constexpr Parameter sample_rate(std::string_view name, std::string_view setting,
                                std::string_view default_value, std::string_view help) {
  return {.name = name,
          .unit = "share",
          .default_value = default_value,
          .max = 1,
          .help = help,
          .setting = setting};
}

inline constexpr Parameter kMaxConnections{
    .name = "max_connections",
    .kind = Parameter::Kind::kInteger,
    .unit = "connections",
    .default_rule = "100, or 20 more than the clients",
    .min = 1,
    .max = 262'143,
    .help =
        "PostgreSQL's max_connections. It sets the default sample rate of pg_qualstats, and the "
        "work of pg_wait_sampling.",
    .setting = "max_connections"};

/// Idle ones too.
double connections(const FeatureInputs& inputs);
double max_connections(const FeatureInputs& inputs);

/// A setting in a file does not load its library. One that the user gives does.
bool is_loaded(const Scenario& scenario, const Parameter& library);

/// Round values for a Dial.
std::vector<std::string> rates_below(double rate);
std::vector<std::string> thresholds_from(double least_ms);

Dial unloading(const Parameter& library, std::string drawback);

}  // namespace pgstatsim::monitoring
