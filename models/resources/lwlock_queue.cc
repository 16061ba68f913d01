#include "models/resources/lwlock_queue.h"

#include <algorithm>
#include <cmath>

namespace pgstatsim::lwlock_queue {
namespace {

/// A search for the throughput passes saturation, and these keep the formulas finite there.
constexpr double kLargestExclusiveShare = 0.99;
constexpr double kMostHolders = 30;
constexpr double kLeastFreeChance = 1e-9;

/// A waiter goes to the word and the list to queue, and a second time to try again or to be woken.
constexpr double kVisitsOfAWaiter = 2;

double post_ns(const Load& load, double idle_chance) {
  return (load.slowdown * load.costs.wake_post_ns) +
         (idle_chance * load.costs.kick_ns(load.transfer_ns));
}

/// What a sleep costs the sleeper and its waker together.
double sleep_cpu_ns(const Load& load) {
  const Costs& costs = load.costs;
  const double transfers =
      (kVisitsOfAWaiter * (costs.lock_acquire_transfers + costs.wait_list_transfers)) + 1 +
      costs.waiter_transfers;
  return (transfers * load.transfer_ns) + (load.slowdown * costs.sleep_ns) +
         post_ns(load, load.idle_chance) + costs.context_switch_ns + load.resume_ns;
}

/// From a release until the woken waiter tries the lock.
double wake_latency_ns(const Load& load, double idle_ns) {
  const Costs& costs = load.costs;
  return ((costs.wait_list_transfers + costs.waiter_transfers + 1) * load.transfer_ns) +
         post_ns(load, 1) + costs.idle_wake_ns +
         (costs.deep_idle_wake_ns * idle_ns / (idle_ns + costs.deep_idle_after_ns + 1)) +
         costs.context_switch_ns + load.resume_ns +
         ((1 - costs.lock_wake_preemption_chance) * load.run_queue_ns);
}

/// For one who has found the lock held exclusively, which it is `held_share` of the time. The hold
/// may outlast its joining the list, or the next may have begun. A second try that succeeds leaves
/// the list with the lock in hand, which makes that likelier.
double second_try_fails(const Load& load, double hold_ns, double held_share) {
  const double list_ns = load.costs.wait_list_transfers * load.transfer_ns;
  const double outlasts = std::max(0.0, 1 - (list_ns / (hold_ns + 1)));
  const double next_has_begun =
      held_share * (1 + (kVisitsOfAWaiter * held_share * list_ns / (hold_ns + 1)));
  return std::lerp(std::min(next_has_begun, 1.0), 1.0, outlasts);
}

/// The share of the time that is taken, when work that finds it taken is dropped (Erlang).
double taken_share(double offered) { return offered / (1 + offered); }

}  // namespace

Work word_work(const Costs& costs) {
  constexpr double kOperations = 2;
  return {.stall_ns = kOperations * costs.atomic_ns, .transfers = costs.lock_acquire_transfers + 1};
}

void add_pauses(const Load& load, const Resource& lock, Holds pauses, Demand& demand) {
  demand.paused_ns += pauses.total_ns();
  // The others go on for the rest of their statements, until they need the lock.
  const double lead_ns = mean_rest_ns(load.statement_ns);
  const double offered_ns = (load.vcpus - 1) * pauses.ns;
  const double reach_ns = lead_ns + mean_rest_ns(load.away_ns);
  const double running =
      std::min(load.clients - 1, load.statements_per_ns * demand.unpaused_factor(load) *
                                     load.clients * (load.statement_ns + load.away_ns));
  double sleepers = std::min(running * -std::expm1(-pauses.ns / reach_ns), offered_ns / lead_ns);
  if (load.has_fixed_rate) sleepers = std::min(sleepers, load.statements_per_ns * pauses.ns);
  const double waking_ns = mean_rest_ns(sleepers * post_ns(load, 1));
  demand.idle_ns += pauses.per_statement * std::max(0.0, offered_ns - (sleepers * lead_ns));
  Usage::Line& waits = demand.usage.line(causes::kLwLockWaits, &lock);
  waits.cpu_ns += pauses.per_statement * sleepers * sleep_cpu_ns(load);
  waits.asleep_ns += pauses.per_statement * sleepers *
                     (std::max(pauses.ns - reach_ns, mean_rest_ns(pauses.ns)) + waking_ns +
                      load.costs.idle_wake_ns);
}

void add_waits(const Load& load, const Resource& lock, const Use& use, double instances,
               Demand& demand) {
  if (use.exclusive.per_statement == 0) return;
  demand.add_serial(use.exclusive.total_ns(), causes::kLwLockWaits, lock);
  const double unpaused = demand.unpaused_factor(load);
  const double rate = load.statements_per_ns * unpaused;
  // The mean numbers of other holders that a request meets.
  const double brief = rate * load.other_share() * use.brief_shared.total_ns();
  const double lengthy = rate * load.other_share() * use.long_shared.total_ns();
  const double exclusive =
      std::min(rate * load.other_share() * use.exclusive.total_ns(), kLargestExclusiveShare);
  const double holders = std::min(brief + lengthy + exclusive, kMostHolders);
  if (holders == 0) return;

  // A writer tries twice, which gets it past brief holds more often.
  const double meets_brief = -std::expm1(-brief);
  const double sleeps_behind_writer =
      exclusive * second_try_fails(load, use.exclusive.ns, exclusive);
  const double free_chance =
      std::max(std::exp(-lengthy) * (1 - (meets_brief * meets_brief)) * (1 - sleeps_behind_writer),
               kLeastFreeChance);
  const double met_hold_ns = ((brief * use.brief_shared.ns) + (lengthy * use.long_shared.ns) +
                              (exclusive * use.exclusive.ns)) /
                             (brief + lengthy + exclusive);
  const double until_free_ns = mean_rest_ns(met_hold_ns) * std::expm1(holders) / holders;

  // Sleeping writers are woken one at a time, and one that finds readers goes back to sleep.
  const double queued_writers = use.exclusive.per_statement * (1 - free_chance);
  const double second_try_ns =
      kVisitsOfAWaiter * load.costs.lock_acquire_transfers * load.transfer_ns;
  const double queued_readers = (use.brief_shared.per_statement + use.long_shared.per_statement) *
                                exclusive * use.exclusive.ns /
                                (use.exclusive.ns + second_try_ns + 1);
  const double idle_ns =
      std::max(0.0, (load.vcpus / rate) - load.statement_ns - demand.usage.cpu_ns());
  const double latency_ns =
      wake_latency_ns(load, idle_ns / (queued_writers + queued_readers + 1e-12));
  const double turn_ns =
      ((latency_ns + ((1 - free_chance) * until_free_ns)) / free_chance) + use.exclusive.ns;
  const double utilization = rate * queued_writers * turn_ns * load.other_clients_share();
  const double queue_ns = turn_ns * utilization * stretch(utilization);

  Usage::Line& waits = demand.usage.line(causes::kLwLockWaits, &lock);
  waits.cpu_ns +=
      instances * ((queued_writers / free_chance) + queued_readers) * sleep_cpu_ns(load);
  waits.asleep_ns +=
      instances *
      ((queued_writers * ((queue_ns * unpaused) + turn_ns + until_free_ns - use.exclusive.ns)) +
       (queued_readers * ((queue_ns * unpaused) + latency_ns)));
}

BusyChances busy_chances(const Load& load, const Use& use, Holds pauses) {
  const double rate = load.statements_per_ns * load.other_share();
  const double shared_ns = use.brief_shared.total_ns() + use.long_shared.total_ns();
  return {.shared =
              taken_share(rate * pauses.total_ns()) + taken_share(rate * use.exclusive.total_ns()),
          .exclusive = -std::expm1(-rate * shared_ns)};
}

}  // namespace pgstatsim::lwlock_queue
