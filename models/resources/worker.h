#pragma once

#include <optional>
#include <vector>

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

  /// Adds computation. Like all added work, the next run() does it.
  void spend(Account account, double work_ns) { book(account, compute(work_ns)); }

  /// Adds a time that does not depend on the core's speed, such as a wait for memory.
  void spend_stalled(Account account, double stall_ns) {
    book(account, stall(sim::from_ns(stall_ns)));
  }

  /// Adds all of `work`, on lines that any backend may have used last.
  void spend(Account account, const Work& work) {
    if (work.compute_ns > 0) spend(account, work.compute_ns);
    if (work.stall_ns > 0) spend_stalled(account, work.stall_ns);
    if (work.transfers > 0) spend_stalled(account, work.lines_ns(host_.any_transfer_ns));
  }

  /// Adds a turn at a contended line.
  void touch(Account account, sim::CacheLine& line, double hold_ns, double transfers) {
    book(account, line.access(*this, hold_ns, transfers));
  }

  /// Books time on its vCPU that has been added already.
  void book(Account account, sim::Duration duration) {
    if (keeps_work_log_) [[unlikely]] {
      log_work(account, duration);
    }
    host_.tally.usage[account].cpu_ns += sim::to_ns(duration);
  }

  /// Sleeps until somebody has posted the semaphore, and a vCPU is free again.
  sim::Task wait_for_post(Account account);

  /// Posts the semaphore of `other`, at this worker's cost.
  sim::Task post(Worker& other, Account account);

  /// Lets a blocked worker run. It may displace a running one, this one included.
  sim::Task wake(Worker& other);

  /// Sleeps for `duration`, and until a vCPU is free again.
  sim::Task sleep(sim::Duration duration, Account account);

  /// What it does now. It must have been told to keep a log of its work, which takes time.
  Activity activity() const;
  void keep_work_log() { keeps_work_log_ = true; }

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
  void log_work(Account account, sim::Duration duration);

  Host& host_;
  bool is_posted_ = false;
  bool awaits_post_ = false;
  bool keeps_work_log_ = false;
  sim::Time logged_at_{};
  std::vector<std::pair<Account, sim::Duration>> work_log_;  // What was added at that moment.
};

}  // namespace pgstatsim
