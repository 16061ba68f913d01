#include "models/resources/spinlock.h"

#include <algorithm>

namespace pgstatsim {
namespace {

constexpr double kLongestSleepNs = 1e9;
constexpr int kFewestSpins = 10;
constexpr int kSpinsGainedWithoutSleep = 100;

}  // namespace

sim::Task SpinLocks::pass(Worker& worker, SpinLock& lock, Work section) {
  co_await worker.run();
  if (lock.is_held) co_await contend(worker, lock, section);
  lock.is_held = true;

  const double transfer_ns = worker.cpu().transfer_ns(lock.last_vcpu, worker.vcpu());
  lock.last_vcpu = static_cast<std::int16_t>(worker.vcpu());
  worker.spend(use_, section.compute_ns + worker.costs().atomic_ns);
  worker.spend_stalled(cache_misses_, section.stall_ns + section.lines_ns(transfer_ns));
  if (lock.crowd != 0) {
    worker.spend_stalled(spinning_, fight_transfers(worker.costs(), spinners(lock)) *
                                        worker.host().mean_transfer_ns);
  }
  co_await worker.run();

  if (lock.crowd == 0) {
    lock.is_held = false;
    co_return;
  }
  const std::vector<Spinner*>& crowd = crowds_[lock.crowd];
  Spinner& winner = *crowd[worker.host().random.below(crowd.size())];
  drop_out(lock, winner);
  winner.has_won = true;
  winner.worker->wake_at(worker.now());
}

sim::Task SpinLocks::contend(Worker& worker, SpinLock& lock, Work section) {
  const Costs& costs = worker.costs();
  const double transfer_ns = worker.host().mean_transfer_ns;
  const double quiet_hold_ns =
      section.compute_ns + costs.atomic_ns + (section.transfers * transfer_ns);
  double sleep_ns = 0;
  Spinner spinner{.worker = &worker};
  while (lock.is_held) {
    // While the crowd fights over the line, a spinner's reads wait and its count stands still.
    const double fight_ns = fight_transfers(costs, spinners(lock)) * transfer_ns;
    const double try_ns = costs.pause_ns * (1 + (fight_ns / std::max(quiet_hold_ns, 1.0)));
    const sim::Time since = worker.now();
    join(lock, spinner);
    worker.set_preemptible(false);  // A spin is short against a time slice.
    worker.wake_at(since + sim::from_ns(worker.spins_per_delay * try_ns));
    worker.wait = {Activity::State::kRunning, spinning_};
    co_await worker.suspend();
    worker.wait.reset();
    worker.set_preemptible(true);
    worker.host().tally.usage[spinning_].cpu_ns += sim::to_ns(worker.now() - since);
    if (spinner.has_won) break;

    drop_out(lock, spinner);
    sleep_ns *= 1 + worker.host().random.uniform();
    if (sleep_ns == 0 || sleep_ns > kLongestSleepNs) sleep_ns = kFirstSleepNs;
    co_await worker.sleep(sim::from_ns(sleep_ns), spinning_);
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
}

void SpinLocks::drop_out(SpinLock& lock, const Spinner& spinner) {
  std::vector<Spinner*>& crowd = crowds_[lock.crowd];
  crowd.back()->index = spinner.index;
  crowd[spinner.index] = crowd.back();
  crowd.pop_back();
  if (!crowd.empty()) return;
  unused_crowds_.push_back(lock.crowd);
  lock.crowd = 0;
}

}  // namespace pgstatsim
