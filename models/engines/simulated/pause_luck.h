#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "models/feature/mechanism.h"
#include "sim/ring.h"

namespace pgstatsim {

/// How many more arrivals fell into pauses than a Poisson stream brings on average. Each counts by
/// the share of its pause that was still to come. The mean of that is zero, and at a fixed rate it
/// explains a part of the noise in the waits. O(episodes) an arrival.
class PauseLuck {
 public:
  PauseLuck(std::vector<Episode*> episodes, double arrivals_per_ns)
      : episodes_(std::move(episodes)), arrivals_per_ns_(arrivals_per_ns) {}

  /// Arrivals are drawn ahead of their time, and in order.
  void expect(sim::Time arrival) { arrivals_.push(arrival); }

  /// Of the arrivals that have come since the last call.
  double take_until(sim::Time now) {
    double luck = 0;
    while (!arrivals_.empty() && arrivals_.front() <= now) {
      const sim::Time before = std::exchange(last_arrival_, arrivals_.pop());
      for (const Episode* episode : episodes_) {
        if (episode->last) luck += in_pause(*episode->last, before, last_arrival_);
      }
    }
    return luck;
  }

 private:
  double in_pause(const Episode::Occurrence& pause, sim::Time before, sim::Time arrival) const {
    const sim::Time end = pause.start + pause.length;
    if (before >= end || arrival <= pause.start || pause.length == sim::Duration{}) return 0;
    const double most_left_ns = sim::to_ns(end - std::max(before, pause.start));
    const double left_ns = sim::to_ns(end - std::min(arrival, end));
    const double expected_ns =
        arrivals_per_ns_ * ((most_left_ns * most_left_ns) - (left_ns * left_ns)) / 2;
    return (left_ns - expected_ns) / sim::to_ns(pause.length);
  }

  std::vector<Episode*> episodes_;
  double arrivals_per_ns_;
  sim::Ring<sim::Time> arrivals_;
  sim::Time last_arrival_{};
};

}  // namespace pgstatsim
