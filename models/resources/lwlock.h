#pragma once

#include <boost/intrusive/list.hpp>
#include <cstdint>

#include "models/resources/shared_line.h"

namespace pgstatsim {

enum class LockMode : std::uint8_t { kShared, kExclusive };

/// PostgreSQL's lightweight lock. It is not fair, and that is what makes it collapse:
///
/// - A request looks only at the holders, so readers pass a queue of writers and can starve them.
/// - A release never hands over. It wakes the first writer or all readers, and they try again.
/// - Until one of those has run, further releases wake nobody.
/// - The releaser pays for every wake-up, and every operation moves the lock word's cache line.
///
/// A worker must have run() its pending work before each call. O(1), and O(1) more a waiter woken.
class LwLock {
 public:
  /// On a host without atomic LWLocks, it is the lock of 9.4 and before: a spinlock guards its
  /// state, there is no second try after queueing, and a wake-up of readers stops at a writer.
  LwLock(Host& host, const Resource& resource)
      : is_atomic_(host.has_atomic_lwlock),
        waits_(host.account(causes::kLwLockWaits, &resource)),
        word_(host, resource),
        wait_list_(waits_) {}

  PGSTATSIM_INLINE sim::Task acquire(Worker& worker, LockMode mode) {
    return try_acquire(worker, mode) ? sim::Task{} : wait(worker, mode);
  }

  PGSTATSIM_INLINE bool try_acquire(Worker& worker, LockMode mode) {
    touch_word(worker, worker.costs().lock_acquire_transfers);
    if (is_exclusive_ || (mode == LockMode::kExclusive && holders_ > 0)) return false;
    is_exclusive_ = mode == LockMode::kExclusive;
    ++holders_;
    return true;
  }

  PGSTATSIM_INLINE sim::Task release(Worker& worker) {
    touch_word(worker, is_atomic_ ? 1 : worker.costs().lock_acquire_transfers);
    is_exclusive_ = false;
    const bool must_wake = --holders_ == 0 && may_wake_ && waiters() > 0;
    return must_wake ? wake_waiters(worker) : sim::Task{};
  }

  std::size_t waiters() const { return readers_.size() + writers_.size(); }

 private:
  // Unchecked links, because a simulation ends with waiters still queued.
  struct Waiter : boost::intrusive::list_base_hook<
                      boost::intrusive::link_mode<boost::intrusive::normal_link>> {
    Worker* worker = nullptr;
    std::uint64_t place = 0;
    bool is_queued = false;
  };
  using Queue = boost::intrusive::list<Waiter>;

  PGSTATSIM_INLINE void touch_word(Worker& worker, double transfers) {
    word_.take_turn(worker, worker.costs().atomic_ns, transfers);
  }
  sim::Task wait(Worker& worker, LockMode mode);
  sim::Task change_list(Worker& worker);
  sim::Task wake_waiters(Worker& releaser);
  std::size_t take_next_in_line(Queue& chosen);

  bool is_atomic_;
  Account waits_;
  bool is_exclusive_ = false;
  bool may_wake_ = true;
  int holders_ = 0;
  // One queue in PostgreSQL. Split by mode, waking the readers need not pass every writer.
  Queue readers_;
  Queue writers_;
  std::uint64_t arrivals_ = 0;
  SharedLine word_;
  SharedLine wait_list_;
};

}  // namespace pgstatsim
