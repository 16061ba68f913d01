#pragma once

#include <array>
#include <memory>
#include <optional>

#include "models/accounts/activity.h"
#include "models/resources/host.h"
#include "models/resources/work.h"
#include "sim/cache_line.h"

namespace pgstatsim {

/// A process of PostgreSQL's: it accounts for its time, and has a semaphore to sleep on.
class Worker : public sim::Thread {
 public:
  explicit Worker(Host& host, int demand_vcpus = 1)
      : Thread(host.simulation, host.cpu, demand_vcpus), host_(host) {}

  Host& host() const { return host_; }
  const Costs& costs() const { return host_.costs; }

  /// How long some computation and a stall would take on its vCPU now.
  PGSTATSIM_INLINE double time_ns(double compute_ns, double stalled_ns) const {
    return (sibling_slowdown() * compute_ns) + stalled_ns;
  }

  /// Adds computation. Like all added work, the next run() does it.
  PGSTATSIM_INLINE void spend(Account account, double work_ns) { book(account, compute(work_ns)); }

  /// Adds a time that does not depend on the core's speed, such as a wait for memory.
  PGSTATSIM_INLINE void spend_stalled(Account account, double ns) { book(account, stall_ns(ns)); }

  /// Adds all of `work`, on lines that any backend may have used last.
  PGSTATSIM_INLINE void spend(Account account, const Work& work) {
    spend_stalled(account,
                  time_ns(work.compute_ns, work.stall_ns) + work.lines_ns(host_.any_transfer_ns));
  }

  /// Adds a turn at a contended line.
  PGSTATSIM_INLINE void touch(Account account, sim::CacheLine& line, double hold_ns,
                              double transfers) {
    const sim::CacheLine::Turn turn = line.access(*this, hold_ns, transfers);
    book(account, turn.queued_ns + turn.held_ns);
  }

  /// Books time on its vCPU that has been added already.
  PGSTATSIM_INLINE void book(Account account, double ns) {
    host_.tally.usage[account].cpu_ns += ns;
    if (work_log_) [[unlikely]] {
      work_log_->pieces[work_log_->count++ % WorkLog::kPieces] = {now(), account, ns};
    }
  }

  /// Sleeps until somebody has posted the semaphore, and a vCPU is free again.
  sim::Task wait_for_post(Account account);

  /// Posts the semaphore of `other`, at this worker's cost.
  sim::Task post(Worker& other, Account account);

  /// Lets a blocked worker run. It may displace a running one, this one included.
  sim::Task wake(Worker& other) {
    if (host_.random.chance(costs().lock_wake_preemption_chance)) return wake_urgently(other);
    other.unblock();
    return {};
  }

  /// Sleeps for `duration`, and until a vCPU is free again.
  sim::Task sleep(sim::Duration duration, Account account);

  /// What it does now. It must have been told to keep a log of its work, which takes time.
  Activity activity() const;
  void keep_work_log() { work_log_ = std::make_unique<WorkLog>(); }

  /// A number drawn evenly from [0, 1) that stays the same for one `subject` until the backend
  /// begins its next statement. Hooks that must agree on a draw then need no state.
  double lot(std::uint64_t subject) const {
    return sim::Random(host_.lot_seed + client, sim::scramble(statements) + subject).uniform();
  }

  double statements_per_ns() const {
    return static_cast<double>(statements) / (sim::to_ns(busy_until() - sim::Time{}) + 1);
  }

  /// Set while it sleeps or spins.
  std::optional<std::pair<Activity::State, Account>> wait;

  /// How often it tries a spinlock before it sleeps. PostgreSQL adapts this as it goes.
  int spins_per_delay = 100;

  /// Of a backend: its connection's number, and the statements that it has begun.
  std::size_t client = 0;
  std::uint64_t statements = 0;

 private:
  /// The last pieces of work, each with the time at which it was added.
  struct WorkLog {
    static constexpr std::size_t kPieces = 256;
    struct Piece {
      sim::Time added_at{};
      Account account{};
      double ns = 0;
    };

    std::array<Piece, kPieces> pieces;
    std::size_t count = 0;
  };

  sim::Task wake_urgently(Worker& other);

  Host& host_;
  bool is_posted_ = false;
  bool awaits_post_ = false;
  std::unique_ptr<WorkLog> work_log_;
};

}  // namespace pgstatsim
