#pragma once

#include <algorithm>

#include "sim/cpu.h"

namespace pgstatsim::sim {

/// Shared memory that serves one vCPU at a time, in order of arrival: a contended cache line, or
/// a few lines behind a lock that waiters spin for. O(1), and no event of its own.
class CacheLine {
 public:
  /// Stalls `thread` until it has had its turn, and returns the stall. A turn lasts `hold_ns`, plus
  /// `transfers` moves of a line if another vCPU had the last turn.
  Duration access(Thread& thread, double hold_ns, double transfers = 1) {
    const Time arrival = thread.busy_until();
    const double move_ns = transfers * thread.cpu().transfer_ns(owner_, thread.vcpu());
    free_at_ = std::max(free_at_, arrival) + from_ns(hold_ns + move_ns);
    owner_ = thread.vcpu();
    return thread.stall(free_at_ - arrival);
  }

  /// How long `thread` would wait for its turn.
  Duration queue_for(const Thread& thread) const {
    return std::max(free_at_ - thread.busy_until(), Duration{});
  }

 private:
  Time free_at_{};
  int owner_ = kNoVcpu;
};

}  // namespace pgstatsim::sim
