#pragma once

#include <cstdint>

#include "models/accounts/counts.h"
#include "models/accounts/usage.h"
#include "models/machine/costs.h"
#include "models/resources/work.h"

namespace pgstatsim {

/// 1 / (1 - utilization), continued as a straight line near the pole so that searches can pass it.
inline double stretch(double utilization) {
  constexpr double kLeastSlack = 1e-3;
  const double slack = 1 - utilization;
  return slack > kLeastSlack ? 1 / slack : (2 - (slack / kLeastSlack)) / kLeastSlack;
}

/// What is left of a stretch of time, on average, for one who arrives at any moment of it.
constexpr double mean_rest_ns(double length_ns) { return length_ns / 2; }

/// The mean wait for a resource with a fixed service time (M/D/1) that others use `utilization` of.
inline double queue_wait_ns(double service_ns, double utilization) {
  return mean_rest_ns(service_ns) * utilization * stretch(utilization);
}

/// A guess at the server's state, under which the analytic model prices a statement's steps.
struct Load {
  const Costs& costs;
  double clients = 1;
  double vcpus = 1;  ///< That the clients can keep busy.
  double statements_per_ns = 0;
  double statement_ns = 0;      ///< A statement's own time on a vCPU.
  double away_ns = 0;           ///< Its time on the network, and in waits of its own.
  double slowdown = 1;          ///< Of computation, by sibling threads.
  double transfer_ns = 0;       ///< To get a line from another busy vCPU.
  double idle_chance = 1;       ///< That a woken process finds an idle vCPU.
  double run_queue_ns = 0;      ///< What it waits otherwise.
  double resume_ns = 0;         ///< After a sleep.
  bool has_spare_vcpu = false;  ///< For a background process.
  bool has_fixed_rate = false;  ///< Else each client sends as soon as it has its answer.

  /// The chance that a line's last user, or a lock's holder, is not the asker's own vCPU.
  double other_share() const { return (vcpus - 1) / vcpus; }
  double other_clients_share() const { return (clients - 1) / clients; }
  double any_transfer_ns() const { return transfer_ns * other_share(); }

  double time_ns(const Work& work) const {
    return (slowdown * work.compute_ns) + work.stall_ns + work.lines_ns(any_transfer_ns());
  }
};

/// The one instance of a spinlock that is held the longest.
struct HotLock {
  const Resource* resource = nullptr;
  double passes_per_statement = 0;
  double hold_ns = 0;

  double held_ns() const { return passes_per_statement * hold_ns; }
};

/// What a statement costs on average, summed over features.
struct Demand {
  enum class Waiters : std::uint8_t { kSpin, kSleep };

  Usage usage;
  Counts counts;
  double paused_ns = 0;  ///< Elapsed time in which one backend works and the others soon wait.
  double idle_ns = 0;    ///< vCPU time that those pauses leave unused.

  /// The most time that a statement needs of any one resource, and where backends wait for it.
  double serial_ns = 0;
  Account serial_account = Account::kOwnWork;
  Waiters serial_waiters = Waiters::kSpin;
  HotLock hot_lock = {};

  void add_serial(double ns, const Cause& cause, const Resource& resource,
                  Waiters waiters = Waiters::kSpin) {
    if (ns <= serial_ns) return;
    serial_ns = ns;
    serial_waiters = waiters;
    serial_account = usage.open(cause, &resource);
  }

  /// How much faster than on average statements come between the pauses.
  double unpaused_factor(const Load& load) const {
    return stretch(load.statements_per_ns * paused_ns);
  }

  /// Keeps its memory.
  void clear() {
    usage.clear();
    counts = {};
    paused_ns = idle_ns = serial_ns = 0;
    serial_account = Account::kOwnWork;
    hot_lock = {};
  }
};

}  // namespace pgstatsim
