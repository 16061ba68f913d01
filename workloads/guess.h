#pragma once

#include <cstdint>
#include <string_view>

namespace pgstatsim {

/// How to fill in what the inputs do not show: as is likeliest, or at the end of its range at which
/// statistics cost least, or most.
enum class Guess : std::uint8_t { kLikeliest, kMild, kHarsh };

/// The one declaration of something that a feature has to guess. It is known by its address.
struct Doubt {
  std::string_view name;
  std::string_view warning;  ///< For an answer that depends on it.
};

}  // namespace pgstatsim
