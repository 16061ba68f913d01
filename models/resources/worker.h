#pragma once

#include <optional>
#include <vector>

#include "models/resources/activity.h"
#include "models/resources/host.h"
#include "sim/cache_line.h"

namespace pgstatsim {

/// A process of PostgreSQL's: it accounts for its time, and has a semaphore to sleep on.
class Worker : public sim::Thread {
 public:
  explicit Worker(Host& host) : Thread(host.simulation, host.cpu), host_(host) {}

  Host& host() const { return host_; }
  const Costs& costs() const { return host_.costs; }

  /// Adds computation, and returns how long it will take. Like all added work, the next run() does
  /// it.
  double spend(Cause cause, double work_ns) { return account(cause, compute(work_ns)); }

  /// Adds a time that does not depend on the core's speed, such as a wait for memory.
  double spend_stalled(Cause cause, double stall_ns) {
    return account(cause, stall(sim::from_ns(stall_ns)));
  }

  /// Adds a turn at a contended line.
  double touch(Cause cause, sim::CacheLine& line, double hold_ns, double transfers) {
    return account(cause, line.access(*this, hold_ns, transfers));
  }

  /// Sleeps until somebody has posted the semaphore, and a vCPU is free again.
  sim::Task wait_for_post(Cause cause);

  /// Posts the semaphore of `other`, at this worker's cost.
  sim::Task post(Worker& other, Cause cause);

  /// Lets a blocked worker run. It may displace a running one, this one included.
  sim::Task wake(Worker& other);

  /// Sleeps for `duration`, and until a vCPU is free again.
  sim::Task sleep(sim::Duration duration, Cause cause);

  /// What it does now. It must have been told to keep a log of its work, which takes time.
  Activity activity() const;
  void keep_work_log() { keeps_work_log_ = true; }

  /// Set while it sleeps or spins.
  std::optional<Activity> wait;

  /// How often it tries a spinlock before it sleeps. PostgreSQL adapts this as it goes.
  int spins_per_delay = 100;

  /// Of a backend: its connection's number, and the statements that it has begun.
  std::size_t client = 0;
  std::uint64_t statements = 0;

  double statements_per_ns() const {
    return static_cast<double>(statements) / (sim::to_ns(busy_until() - sim::Time{}) + 1);
  }

 private:
  void log_work(Cause cause, sim::Duration duration);

  double account(Cause cause, sim::Duration duration) {
    if (keeps_work_log_) [[unlikely]] {
      log_work(cause, duration);
    }
    host_.tally.usage.cpu_ns[cause] += sim::to_ns(duration);
    return sim::to_ns(duration);
  }

  Host& host_;
  bool is_posted_ = false;
  bool awaits_post_ = false;
  bool keeps_work_log_ = false;
  sim::Time logged_at_{};
  std::vector<std::pair<Cause, sim::Duration>> work_log_;  // What was added at that moment.
};

}  // namespace pgstatsim
