#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "models/accounts/activity.h"
#include "models/feature/feature.h"

namespace pgstatsim {

inline constexpr double kLongestTimelineMs = 10'000;

/// Which stretch of a steady run to record.
struct TimelineRequest {
  const Cause* around = nullptr;                     ///< An episode, to be shown near the start.
  std::optional<double> duration_ms = std::nullopt;  ///< Else a few times that episode's length.
  std::size_t most_backends = 32;
};

/// A stretch of simulated time. Times count from its start.
struct Timeline {
  struct Span {
    std::size_t backend = 0;
    double start_ms = 0;
    double end_ms = 0;
    Activity activity;
  };

  std::vector<Span> spans;  ///< By backend, and then in order. Each backend's fill the stretch.
  double duration_ms = 0;
  std::optional<double> pause_ms;  ///< Of the episode, unless the server has none such.
  bool is_pause_early = false;     ///< It was too rare to wait for.
};

/// Looks at the backends 4,000 times, so a shorter step may be missed. One run finds the episode,
/// and a second, on the same random numbers, is watched. An episode too rare to wait for is staged.
Timeline record_timeline(const Setup& setup, const Features& features, const Drive& drive,
                         const TimelineRequest& request, const InterruptCheck& check_interrupt);

}  // namespace pgstatsim
