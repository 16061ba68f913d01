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

  SpinLocks(Host& host, const Resource& resource)
      : use_(host.account(*resource.cause)),
        cache_misses_(host.account(causes::kCacheMisses)),
        spinning_(host.account(causes::kSpinning, &resource)) {}

  /// Takes `lock`, does `section` on data that lies beside it, and releases it. `lock` must stay
  /// where it is meanwhile.
  sim::Task pass(Worker& worker, SpinLock& lock, Work section);

  /// The same for a resource that is only one lock.
  sim::Task pass(Worker& worker, const Work& section) { return pass(worker, only_lock_, section); }

 private:
  struct Spinner {
    Worker* worker = nullptr;
    std::size_t index = 0;
    bool has_won = false;
  };

  sim::Task contend(Worker& worker, SpinLock& lock, Work section);
  void join(SpinLock& lock, Spinner& spinner);
  void drop_out(SpinLock& lock, const Spinner& spinner);
  double spinners(const SpinLock& lock) const {
    return static_cast<double>(crowds_[lock.crowd].size());
  }

  Account use_;
  Account cache_misses_;
  Account spinning_;
  SpinLock only_lock_;
  std::vector<std::vector<Spinner*>> crowds_{1};
  std::vector<std::uint16_t> unused_crowds_;
};

}  // namespace pgstatsim
