#include "models/resources/spinlock.h"

#include <algorithm>

namespace pgstatsim {
namespace {

constexpr double kLongestSleepNs = 1e9;
constexpr int kFewestSpins = 10;
constexpr int kSpinsGainedWithoutSleep = 100;

}  // namespace

sim::Task SpinLocks::pass(Worker& worker, SpinLock& lock, const Work& section) {
  // On few vCPUs nothing else happens in so short a time, and then the pass needs no coroutine.
  if (!worker.run_at_once() || lock.is_held) return pass_in_time(worker, lock, section);
  enter(worker, lock, section);
  if (!worker.run_at_once()) return leave_in_time(worker, lock);
  leave(worker, lock);
  return {};
}

sim::Task SpinLocks::pass_in_time(Worker& worker, SpinLock& lock, Work section) {
  co_await worker.run();
  if (lock.is_held) co_await contend(worker, lock);
  enter(worker, lock, section);
  co_await worker.run();
  leave(worker, lock);
}

sim::Task SpinLocks::leave_in_time(Worker& worker, SpinLock& lock) {
  co_await worker.run();
  leave(worker, lock);
}

void SpinLocks::enter(Worker& worker, SpinLock& lock, const Work& section) {
  lock.is_held = true;

  const double transfer_ns = worker.cpu().transfer_ns(lock.last_vcpu, worker.vcpu());
  lock.last_vcpu = static_cast<std::int16_t>(worker.vcpu());
  worker.spend(use_, section.compute_ns + worker.costs().atomic_ns);
  worker.spend_stalled(cache_misses_, section.stall_ns + section.lines_ns(transfer_ns));
  const double section_ns = worker.pending_ns();
  const double hold_ns =
      contended_hold_ns(section_ns, fight_ns(worker.host(), lock), worker.host().cold_factor);
  const double delay_ns = hold_ns - section_ns + disturbance_ns(worker.host(), hold_ns);
  if (delay_ns > 0) worker.spend_stalled(spinning_, delay_ns);
}

void SpinLocks::leave(Worker& worker, SpinLock& lock) {
  if (lock.crowd == 0) {
    lock.is_held = lock.is_dispersing = false;
    return;
  }
  const std::vector<Spinner*>& crowd = crowds_[lock.crowd];
  Spinner& winner = *crowd[worker.host().random.below(crowd.size())];
  drop_out(lock, winner);
  winner.has_won = true;
  winner.worker->wake_at(worker.now());
}

/// Outside a lock, an interruption is just a part of the own work.
double SpinLocks::disturbance_ns(Host& host, double hold_ns) {
  const Steering& steering = host.steering;
  if (steering.towards == Steering::Towards::kCollapse && host.spinners == 0) {
    return steering.states.gathering_ns;
  }
  if (host.costs.interruptions_per_s == 0) return 0;
  const bool is_first_hold = held_ns_until_interruption_ == 0;
  held_ns_until_interruption_ -= hold_ns;
  if (held_ns_until_interruption_ > 0) return 0;
  held_ns_until_interruption_ = host.random.exponential(1e9 / host.costs.interruptions_per_s);
  return is_first_hold ? 0 : host.random.exponential(host.costs.interruption_ns);
}

sim::Task SpinLocks::contend(Worker& worker, SpinLock& lock) {
  double sleep_ns = 0;
  Spinner spinner{.worker = &worker};
  while (lock.is_held) {
    const sim::Time since = worker.now();
    join(lock, spinner);
    worker.set_preemptible(false);  // A spin is short against a time slice.
    const double one_try_ns = try_ns(worker.costs(), fight_ns(worker.host(), lock));
    worker.wake_at(since + sim::from_ns(worker.spins_per_delay * one_try_ns));
    worker.wait = {Activity::State::kRunning, spinning_};
    co_await worker.suspend();
    worker.wait.reset();
    worker.set_preemptible(true);
    worker.host().tally.usage[spinning_].cpu_ns += sim::to_ns(worker.now() - since);
    if (spinner.has_won) break;

    drop_out(lock, spinner);
    sleep_ns *= 1 + worker.host().random.uniform();
    if (sleep_ns == 0 || sleep_ns > kLongestSleepNs) sleep_ns = kFirstSleepNs;
    ++worker.host().spin_sleepers;
    co_await worker.sleep(sim::from_ns(sleep_ns), spinning_);
    --worker.host().spin_sleepers;
  }
  worker.spins_per_delay =
      std::clamp(worker.spins_per_delay + (sleep_ns == 0 ? kSpinsGainedWithoutSleep : -1),
                 kFewestSpins, kMostSpins);
}

void SpinLocks::join(SpinLock& lock, Spinner& spinner) {
  if (lock.crowd == 0) {
    if (unused_crowds_.empty()) {
      unused_crowds_.push_back(static_cast<std::uint16_t>(crowds_.size()));
      crowds_.emplace_back();
    }
    lock.crowd = unused_crowds_.back();
    unused_crowds_.pop_back();
  }
  spinner.index = crowds_[lock.crowd].size();
  crowds_[lock.crowd].push_back(&spinner);
  Host& host = spinner.worker->host();
  ++host.spinners;
  if (host.steering.towards == Steering::Towards::kCalm &&
      crowds_[lock.crowd].size() >= host.steering.states.edge_spinners) {
    lock.is_dispersing = true;
  }
}

void SpinLocks::drop_out(SpinLock& lock, const Spinner& spinner) {
  std::vector<Spinner*>& crowd = crowds_[lock.crowd];
  crowd.back()->index = spinner.index;
  crowd[spinner.index] = crowd.back();
  crowd.pop_back();
  --spinner.worker->host().spinners;
  if (!crowd.empty()) return;
  unused_crowds_.push_back(lock.crowd);
  lock.crowd = 0;
}

}  // namespace pgstatsim
