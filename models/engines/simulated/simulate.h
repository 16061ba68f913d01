#pragma once

#include <cstdint>

#include "models/feature/feature.h"

namespace pgstatsim {

/// When a run in the steady state stops.
struct Effort {
  double target_error = 0.0025;  ///< The standard error of TPS, as a share of it.
  std::uint64_t max_statements = 1'200'000;

  /// At a fixed rate it is the time of a statement that is measured, in a run within these limits.
  std::uint64_t statements_for_tails = 100'000;
  std::uint64_t max_statements_at_a_rate = 120'000;
};

inline constexpr int kWarmUpBatches = 2;

/// Long enough for every client to have many turns, and for a queue of all of them to form.
std::uint64_t batch_statements(const Setup& setup);

/// Runs a simulated server, in its steady state or else for the drive's statement limit.
///
/// The run is cut into batches, whose spread gives the sampling error. Frequent episodes just
/// happen, and a batch holds whole cycles of them. A rare one is staged at the start of some
/// batches, which then count by how often it really comes. Where a spinlock has two states, each
/// has a run of its own, and counts by the drive's share of the time.
Outcome simulate(const Setup& setup, const Features& features, const Drive& drive,
                 const Effort& effort, const InterruptCheck& check_interrupt);

}  // namespace pgstatsim
