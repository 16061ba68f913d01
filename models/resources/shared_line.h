#pragma once

#include <algorithm>
#include <vector>

#include "models/resources/load.h"
#include "models/resources/worker.h"
#include "sim/ring.h"

namespace pgstatsim {

/// Something that serves one vCPU at a time, in order of arrival, while the others wait on theirs:
/// a lock's word, a contended counter, or a file's inode. O(1).
class SharedLine {
 public:
  SharedLine(Host& host, const Resource& resource)
      : use_(host.account(*resource.cause)), queue_(host.account(*resource.cause, &resource)) {}

  /// For turns that are themselves a part of some wait.
  explicit SharedLine(Account account) : use_(account), queue_(account) {}

  /// The worker must have run() its pending work.
  PGSTATSIM_INLINE void take_turn(Worker& worker, double hold_ns, double transfers) {
    const sim::CacheLine::Turn turn = line_.access(worker, hold_ns, transfers);
    if (turn.queued_ns > 0) worker.book(queue_, turn.queued_ns);
    worker.book(use_, turn.held_ns);
  }

  void take_turn(Worker& worker, const Work& work) {
    const double fight_ns =
        work.hand_overs == 0 ? 0 : work.hand_overs * fight_of_waiters_ns(worker);
    take_turn(worker, worker.time_ns(work.compute_ns, work.stall_ns) + fight_ns, work.transfers);
    if (work.hand_overs > 0) ends_of_turns_.push(worker.busy_until());
  }

  /// For a turn that counts as something else.
  sim::CacheLine& line() { return line_; }

 private:
  double fight_of_waiters_ns(const Worker& worker) {
    while (!ends_of_turns_.empty() && ends_of_turns_.front() <= worker.now()) ends_of_turns_.pop();
    const std::vector<double>& fight_ns = worker.host().fight_ns;
    return fight_ns[std::min(ends_of_turns_.size(), fight_ns.size() - 1)];
  }

  Account use_;
  Account queue_;
  sim::CacheLine line_;
  sim::Ring<sim::Time> ends_of_turns_;  // Of those that are fought for.
};

/// The same queue for the analytic model: turns of several lengths, by Pollaczek and Khinchine.
class Turns {
 public:
  void add(double per_statement, double turn_ns) {
    total_ns_ += per_statement * turn_ns;
    total_squares_ += per_statement * turn_ns * turn_ns;
  }

  /// Returns the mean wait of a turn, and adds the busiest instance as a serial resource. That one
  /// also stands still for `barred_ns` of each statement, and in the pauses.
  double solve(const Load& load, const Resource& resource, Spread spread, double barred_ns,
               Demand& demand) const {
    if (total_ns_ == 0) return 0;
    const double busiest_ns = spread.busiest * total_ns_;
    demand.add_serial(busiest_ns + barred_ns + demand.paused_ns, *resource.cause, resource);
    const double utilization =
        load.statements_per_ns * demand.unpaused_factor(load) * busiest_ns * load.other_share();
    return spread.mean_per_busiest() * queue_wait_ns(total_squares_ / total_ns_, utilization);
  }

 private:
  double total_ns_ = 0;
  double total_squares_ = 0;
};

}  // namespace pgstatsim
