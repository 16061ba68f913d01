#pragma once

#include "models/resources/load.h"
#include "models/resources/worker.h"

namespace pgstatsim {

/// A process that sleeps until backends give it work, and then competes with them for the vCPUs.
class BackgroundProcess {
 public:
  /// What waking it costs for each message, in the analytic model.
  struct Wakes {
    double chance = 0;
    double waker_ns = 0;
    double own_ns = 0;
  };

  BackgroundProcess(Host& host, const Cause& cause);
  BackgroundProcess(const BackgroundProcess&) = delete;
  BackgroundProcess& operator=(const BackgroundProcess&) = delete;
  virtual ~BackgroundProcess() = default;

 protected:
  /// If a message keeps it busy for `service_ns`.
  static Wakes mean_wakes(const Load& load, double messages_per_ns, double service_ns);

  /// At the cost of `backend`, unless it is awake.
  sim::Task wake(Worker& backend);

  Account account() const { return account_; }

 private:
  virtual bool has_work() const = 0;
  virtual sim::Task do_some_work(Worker& process) = 0;

  sim::Task live(Worker& process);

  Account account_;
  Worker process_;
  bool is_asleep_ = true;
  sim::Task life_;
};

}  // namespace pgstatsim
