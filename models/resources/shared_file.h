#pragma once

#include "models/machine/costs.h"
#include "models/resources/work.h"

/// What it takes to append to a file that several backends write. Each opens it on its own, and
/// then writers take turns at its inode, which is a SharedLine.
namespace pgstatsim::shared_file {

inline constexpr double kPageBytes = 4096;

/// Opening and closing it. `cold_factor` stretches code that has left the caches.
inline Work opening(const Costs& costs, double cold_factor = 1) {
  return {.compute_ns = cold_factor * costs.file_open_ns, .transfers = costs.file_open_transfers};
}

/// A writer's turn.
inline Work writing(const Costs& costs, double bytes, double calls = 1, double cold_factor = 1) {
  return {
      .compute_ns =
          (cold_factor * calls * costs.file_write_ns) + (bytes * costs.file_write_ns_per_byte),
      .transfers = costs.file_write_transfers + (costs.file_page_transfers * bytes / kPageBytes),
      .hand_overs = costs.file_hand_overs};
}

}  // namespace pgstatsim::shared_file
