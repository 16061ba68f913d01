#pragma once

#include <algorithm>

#include "sim/cpu.h"

namespace pgstatsim::sim {

/// Shared memory that serves one vCPU at a time, in order of arrival: a contended cache line, or
/// a few lines behind a lock that waiters spin for. O(1), and no event of its own.
class CacheLine {
 public:
  struct Turn {
    double queued_ns = 0;
    double held_ns = 0;
  };

  /// Stalls `thread` until it has had its turn. That lasts `hold_ns`, plus `transfers` moves of a
  /// line if another vCPU had the last turn.
  PGSTATSIM_INLINE Turn access(Thread& thread, double hold_ns, double transfers = 1) {
    const Time arrival = thread.busy_until();
    Turn turn{.held_ns = hold_ns + (transfers * thread.cpu().transfer_ns(owner_, thread.vcpu()))};
    if (free_at_ > arrival) turn.queued_ns = to_ns(free_at_ - arrival);
    free_at_ = std::max(free_at_, arrival) + from_ns(turn.held_ns);
    owner_ = thread.vcpu();
    thread.stall_ns(turn.queued_ns + turn.held_ns);
    return turn;
  }

 private:
  Time free_at_{};
  int owner_ = kNoVcpu;
};

}  // namespace pgstatsim::sim
