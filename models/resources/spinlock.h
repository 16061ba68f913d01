#pragma once

#include <cstdint>
#include <vector>

#include "models/resources/worker.h"

namespace pgstatsim {

/// A spinlock's state, small enough to have one for every entry of a table.
struct SpinLock {
  std::int16_t last_vcpu = sim::kNoVcpu;
  std::uint16_t crowd = 0;  ///< Which crowd spins for it; 0 for none.
  bool is_held = false;
};

/// The work done under a spinlock, on data that lies beside it.
struct CriticalSection {
  Cause cause = Cause::kHits;
  double work_ns = 0;
  double transfers = 1;        ///< Line moves that bring the data from the core that had it last.
  double line_latency_ns = 0;  ///< What a line costs instead where that is more: a cache miss.
};

/// PostgreSQL's spinlock protocol, for any number of locks. O(1) a pass.
///
/// There is no queue: a release goes to a spinner at random. Spinners keep pulling the lock's line
/// from the holder, which slows it. After spins_per_delay tries a spinner sleeps for 1 ms, then for
/// longer each time. A holder that is preempted sends them all to sleep.
class SpinLocks {
 public:
  static constexpr int kMostSpins = 1000;
  static constexpr double kFirstSleepNs = 1e6;

  /// The line moves that a crowd of `spinners` adds to a hand-over.
  static double fight_transfers(const Costs& costs, double spinners) {
    return spinners == 0 ? 0
                         : costs.spinner_transfers * spinners * costs.racing_spinners /
                               (spinners + costs.racing_spinners);
  }

  /// Takes `lock`, does `section`, and releases it. `lock` must stay where it is meanwhile.
  sim::Task pass(Worker& worker, SpinLock& lock, CriticalSection section);

 private:
  struct Spinner {
    Worker* worker = nullptr;
    std::size_t index = 0;
    bool has_won = false;
  };

  sim::Task contend(Worker& worker, SpinLock& lock, CriticalSection section);
  void join(SpinLock& lock, Spinner& spinner);
  void drop_out(SpinLock& lock, const Spinner& spinner);
  double spinners(const SpinLock& lock) const {
    return static_cast<double>(crowds_[lock.crowd].size());
  }

  std::vector<std::vector<Spinner*>> crowds_{1};
  std::vector<std::uint16_t> unused_crowds_;
};

}  // namespace pgstatsim
