#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/parameter.h"

namespace pgstatsim {

enum class Unit : std::uint8_t {
  kCount,
  kShare,
  kPercent,
  kPoints,
  kTps,
  kPerSecond,
  kMilliseconds,
  kSeconds,
  kBytes,
  kBytesPerSecond,
  kBytesPerDay,
};

/// In the order of Unit.
inline constexpr std::array<std::string_view, 11> kUnitNames{
    "count", "share", "%",     "points",         "TPS",        "a second",
    "ms",    "s",     "bytes", "bytes a second", "bytes a day"};

inline constexpr double kSecondsPerDay = 86'400;

/// The one declaration of a number in an answer. Python's field, the JSON key, the sweep's column,
/// the line of text and the reference page are all made from it.
struct Figure {
  enum class Scaling : std::uint8_t { kFixed, kWithThroughput };

  /// What Python and JSON show where no feature has set it.
  enum class IfAbsent : std::uint8_t { kNull, kZero, kCannotBe };

  /// Its place in the text of a prediction. Figures of one row stand there with commas between,
  /// unless the first of them is null.
  struct Text {
    std::string_view row = {};       ///< Empty if the text has no place for it, or one of its own.
    std::string_view phrase = "{}";  ///< The braces stand for the value with its unit.
    std::string_view if_zero = {};   ///< Empty if a zero is left out.
  };

  std::string_view name;
  Unit unit;
  std::string_view meaning;
  Scaling scaling = Scaling::kFixed;
  bool is_whole = false;
  IfAbsent if_absent = IfAbsent::kNull;
  const Parameter* zero_if_given = nullptr;  ///< With this parameter, absent means zero after all.
  bool is_internal = false;                  ///< It serves validation or advice, and no user.
  Text text = {};
};

namespace figures {
using enum Figure::Scaling;
using enum Figure::IfAbsent;
}  // namespace figures

}  // namespace pgstatsim
