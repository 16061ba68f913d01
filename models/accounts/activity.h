#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "models/accounts/cause.h"

namespace pgstatsim {

/// What a worker does at one moment.
struct Activity {
  enum class State : std::uint8_t { kRunning, kAsleep, kQueued, kIdle };
  static constexpr std::array<std::string_view, 4> kStateNames{"running", "asleep", "queued",
                                                               "idle"};

  State state = State::kIdle;
  const Cause* cause = &causes::kOwnWork;  ///< Of running or sleeping.

  bool operator==(const Activity&) const = default;
};

}  // namespace pgstatsim
