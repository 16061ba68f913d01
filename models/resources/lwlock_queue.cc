#include "models/resources/lwlock_queue.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "models/resources/spinlock.h"

namespace pgstatsim {
namespace {

/// Chance alone gathers about this many spinners now and then.
constexpr double kChanceCrowd = 10;

double post_ns(const Load& load, double idle_chance) {
  return (load.slowdown * load.costs.wake_post_ns) + (idle_chance * load.costs.idle_kick_ns);
}

/// What a sleep costs the sleeper and its waker together.
double sleep_cpu_ns(const Load& load, double idle_chance) {
  const Costs& costs = load.costs;
  const double transfers = (2 * costs.lock_acquire_transfers) + 1 +
                           (2 * costs.wait_list_transfers) + costs.waiter_transfers;
  return (transfers * load.transfer_ns) + (load.slowdown * costs.sleep_ns) +
         post_ns(load, idle_chance) + costs.context_switch_ns + load.cache_refill_ns;
}

/// From a release until the woken waiter tries the lock.
double wake_latency_ns(const Load& load, double idle_ns) {
  const Costs& costs = load.costs;
  return ((costs.wait_list_transfers + costs.waiter_transfers + 1) * load.transfer_ns) +
         post_ns(load, 1) + costs.idle_wake_ns +
         (costs.deep_idle_wake_ns * idle_ns / (idle_ns + costs.deep_idle_after_ns + 1)) +
         costs.context_switch_ns + load.cache_refill_ns +
         ((1 - costs.lock_wake_preemption_chance) * load.run_queue_ns);
}

double crowded_serial_ns(const Load& load, const SpinLockUse& use, double crowd) {
  return use.hottest_per_statement *
         (use.hold_ns + (SpinLocks::fight_transfers(load.costs, crowd) * load.transfer_ns));
}

/// The time a statement needs of a spinlock once a crowd has formed and stays; none if it melts.
std::optional<double> collapsed_serial_ns(const Load& load, const SpinLockUse& use,
                                          double other_ns) {
  const auto serial_ns = [&](double crowd) { return crowded_serial_ns(load, use, crowd); };
  // The vCPUs or the clients that are left over when `crowd` spin.
  const auto spare = [&](double crowd) {
    const double working = other_ns / serial_ns(crowd);
    const double tries_out =
        std::exp(-SpinLocks::kMostSpins * load.costs.pause_ns / (use.hold_ns * crowd));
    const double sleep_ns = SpinLocks::kFirstSleepNs * tries_out * stretch(1.5 * tries_out);
    const double away =
        ((use.hottest_per_statement * sleep_ns) + load.network_ns) / serial_ns(crowd);
    return std::min(load.vcpus, load.clients - away) - working - crowd;
  };
  constexpr double kShrink = 0.85;
  double crowd = load.vcpus;
  while (spare(crowd * kShrink) < 0) {
    crowd *= kShrink;
    if (crowd < 1) return std::nullopt;
  }
  double width = crowd * (1 - kShrink);
  for (int halving = 0; halving < 24; ++halving) {
    width /= 2;
    if (spare(crowd - width) < 0) crowd -= width;
  }
  return serial_ns(crowd);
}

}  // namespace

double add_lock_word(const Load& load, double pairs, Demand& demand) {
  const double pair_ns = (2 * load.costs.atomic_ns) + ((load.costs.lock_acquire_transfers + 1) *
                                                       load.transfer_ns * load.other_share());
  demand.add_serial((pairs * pair_ns) + demand.paused_ns, Cause::kHits);
  const double utilization = load.statements_per_ns *
                             stretch(load.statements_per_ns * demand.paused_ns) * pairs * pair_ns *
                             load.other_share();
  return pair_ns + queue_wait_ns(pair_ns, utilization);
}

void add_pauses(const Load& load, Holds pauses, Demand& demand) {
  if (pauses.per_statement == 0) return;
  demand.paused_ns += pauses.total_ns();
  // The others go on for half a statement each, until they need the lock.
  const double lead_ns = load.statement_ns / 2;
  const double offered_ns = (load.vcpus - 1) * pauses.ns;
  const double reach_ns =
      std::max(lead_ns * load.vcpus / load.clients, lead_ns + (load.network_ns / 2));
  const double running =
      std::min(load.clients - 1, load.statements_per_ns *
                                     stretch(load.statements_per_ns * demand.paused_ns) *
                                     load.clients * (load.statement_ns + load.network_ns));
  const double sleepers =
      std::min(running * -std::expm1(-pauses.ns / reach_ns), offered_ns / lead_ns);
  const double waking_ns = sleepers * post_ns(load, 1) / 2;
  demand.idle_ns += pauses.per_statement * std::max(0.0, offered_ns - (sleepers * lead_ns));
  demand.usage.cpu_ns[Cause::kLwLockWaits] +=
      pauses.per_statement * sleepers * sleep_cpu_ns(load, load.idle_chance);
  demand.usage.asleep_ns[Cause::kLwLockWaits] +=
      pauses.per_statement * sleepers *
      (std::max(pauses.ns - reach_ns, pauses.ns / 2) + waking_ns + load.costs.idle_wake_ns);
}

void add_lwlock_waits(const Load& load, const LwLockUse& use, Demand& demand) {
  if (use.exclusive.per_statement == 0) return;
  const double unpaused = stretch(load.statements_per_ns * demand.paused_ns);
  const double rate = load.statements_per_ns * unpaused;
  // The mean numbers of other holders that a request meets.
  const double brief = rate * load.other_share() * use.brief_shared.total_ns();
  const double lengthy = rate * load.other_share() * use.long_shared.total_ns();
  const double exclusive = std::min(rate * load.other_share() * use.exclusive.total_ns(), 0.99);
  const double holders = std::min(brief + lengthy + exclusive, 30.0);
  if (holders == 0) return;

  // A writer tries twice, which gets it past brief holds more often.
  const double meets_brief = -std::expm1(-brief);
  const double free_chance =
      std::max(std::exp(-lengthy) * (1 - (meets_brief * meets_brief)) * (1 - exclusive), 1e-9);
  const double until_free_ns = ((brief * use.brief_shared.ns) + (lengthy * use.long_shared.ns) +
                                (exclusive * use.exclusive.ns)) /
                               (2 * (brief + lengthy + exclusive)) * std::expm1(holders) / holders;

  // Sleeping writers are woken one at a time, and one that finds readers goes back to sleep.
  const double queued_writers = use.exclusive.per_statement * (1 - free_chance);
  const double queued_readers =
      (use.brief_shared.per_statement + use.long_shared.per_statement) * exclusive *
      use.exclusive.ns /
      (use.exclusive.ns + (2 * load.costs.lock_acquire_transfers * load.transfer_ns) + 1);
  const double idle_ns =
      std::max(0.0, (load.vcpus / rate) - load.statement_ns - demand.usage.cpu_ns.sum());
  const double latency_ns =
      wake_latency_ns(load, idle_ns / (queued_writers + queued_readers + 1e-12));
  const double turn_ns =
      ((latency_ns + ((1 - free_chance) * until_free_ns)) / free_chance) + use.exclusive.ns;
  const double utilization = rate * queued_writers * turn_ns * (load.clients - 1) / load.clients;
  const double queue_ns = turn_ns * utilization * stretch(utilization);

  demand.usage.cpu_ns[Cause::kLwLockWaits] +=
      ((queued_writers / free_chance) + queued_readers) * sleep_cpu_ns(load, load.idle_chance);
  demand.usage.asleep_ns[Cause::kLwLockWaits] +=
      (queued_writers * ((queue_ns * unpaused) + turn_ns + until_free_ns - use.exclusive.ns)) +
      (queued_readers * ((queue_ns * unpaused) + latency_ns));
}

void add_spinning(const Load& load, const SpinLockUse& use, Demand& demand) {
  if (use.hottest_per_statement == 0 || load.vcpus < 2) return;
  const double other_ns = load.statement_ns + demand.usage.cpu_ns.sum();
  const double hottest_ns = use.hottest_per_statement * use.hold_ns;
  const double meeting_ns = load.statements_per_ns * use.hold_ns * load.other_share();
  demand.usage.cpu_ns[Cause::kSpinning] += use.sum_of_squares * meeting_ns *
                                           stretch(meeting_ns * use.hottest_per_statement) *
                                           use.hold_ns / 2;
  demand.add_serial(hottest_ns, Cause::kSpinning);

  // A crowd gathers behind a preempted holder, or by chance when the lock is nearly saturated.
  const double gap_ns =
      std::max(other_ns / load.vcpus, (other_ns + load.network_ns) / load.clients);
  const double crowd = load.clients > load.vcpus ? load.vcpus : std::min(load.vcpus, kChanceCrowd);
  if (crowded_serial_ns(load, use, crowd) < gap_ns) return;
  if (const std::optional<double> serial_ns = collapsed_serial_ns(load, use, other_ns)) {
    demand.add_serial(*serial_ns, Cause::kSpinning);
  }
}

}  // namespace pgstatsim
