#pragma once

#include <optional>

#include "workloads/workload.h"

/// The view times a statement by the clock, and does not say how much of that was on a CPU.
namespace pgstatsim {

/// What a row of the view has counted, for one call. An export may lack any of it.
struct CallCounters {
  double time_ns = 0;
  double io_time_ns = 0;
  std::optional<double> blocks_hit = std::nullopt;
  double blocks_moved = 0;  ///< Read, or written to temporary files.
  double rows = 0;
};

/// Time that its blocks and rows cannot explain is likely spent waiting.
WaitShares wait_shares_of(const CallCounters& call);

/// The mean wait of a statement sent: the least that the evidence allows, the likeliest, the most.
struct WaitRange {
  double least_ns = 0;
  double likely_ns = 0;
  double most_ns = 0;
};

WaitRange wait_range(const Workload& workload);

/// Moves measured time between CPU and waiting until a statement waits `mean_ns` on average. What
/// is least sure moves first. If all of it is not enough, every statement waits for the rest.
void set_mean_wait(Workload& workload, double mean_ns);

}  // namespace pgstatsim
