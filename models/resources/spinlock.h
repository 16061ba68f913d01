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
  bool is_dispersing = false;  ///< Its crowd does not fight, since the run is steered to calm.
};

/// PostgreSQL's spinlock protocol, for any number of locks. O(1) a pass.
///
/// There is no queue: a release goes to a spinner at random. Spinners keep pulling the lock's line
/// from the holder, which slows it. After spins_per_delay tries a spinner sleeps for 1 ms, then for
/// longer each time. An interrupted holder gathers a crowd, and a preempted one sends it to sleep.
class SpinLocks {
 public:
  static constexpr int kMostSpins = 1000;
  static constexpr double kFirstSleepNs = 1e6;

  /// One try of a spinner, at a lock whose crowd adds `fight_ns` to each hand-over.
  static double try_ns(const Costs& costs, double fight_ns) {
    return costs.pause_ns + (costs.try_wait_share * fight_ns);
  }

  SpinLocks(Host& host, const Resource& resource)
      : use_(host.account(*resource.cause)),
        cache_misses_(host.account(causes::kCacheMisses)),
        spinning_(host.account(causes::kSpinning, &resource)) {}

  /// Takes `lock`, does `section` on data that lies beside it, and releases it. `lock` must stay
  /// where it is meanwhile.
  sim::Task pass(Worker& worker, SpinLock& lock, const Work& section);

  /// The same for a resource that is only one lock.
  sim::Task pass(Worker& worker, const Work& section) { return pass(worker, only_lock_, section); }

 private:
  struct Spinner {
    Worker* worker = nullptr;
    std::size_t index = 0;
    bool has_won = false;
  };

  sim::Task pass_in_time(Worker& worker, SpinLock& lock, Work section);
  sim::Task leave_in_time(Worker& worker, SpinLock& lock);
  void enter(Worker& worker, SpinLock& lock, const Work& section);
  void leave(Worker& worker, SpinLock& lock);
  sim::Task contend(Worker& worker, SpinLock& lock);
  void join(SpinLock& lock, Spinner& spinner);
  void drop_out(SpinLock& lock, const Spinner& spinner);
  double fight_ns(const Host& host, const SpinLock& lock) const {
    return lock.is_dispersing ? 0 : host.fight_ns[crowds_[lock.crowd].size()];
  }
  double disturbance_ns(Host& host, double hold_ns);

  Account use_;
  Account cache_misses_;
  Account spinning_;
  SpinLock only_lock_;
  double held_ns_until_interruption_ = 0;
  std::vector<std::vector<Spinner*>> crowds_{1};
  std::vector<std::uint16_t> unused_crowds_;
};

}  // namespace pgstatsim
