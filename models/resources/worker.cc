#include "models/resources/worker.h"

#include <utility>

namespace pgstatsim {

sim::Task Worker::wait_for_post(Account account) {
  if (!is_posted_) {
    spend(account, costs().sleep_ns);
    co_await run();
  }
  if (std::exchange(is_posted_, false)) co_return;
  const sim::Time since = now();
  awaits_post_ = true;
  ++host_.sleepers;
  wait = {Activity::State::kAsleep, account};
  co_await block();
  wait.reset();
  --host_.sleepers;
  host_.tally.usage[account].asleep_ns += sim::to_ns(now() - since);
  spend_stalled(account, host_.resume_ns);
  co_await run();
}

sim::Task Worker::post(Worker& other, Account account) {
  if (other.awaits_post_) {
    spend(account, costs().wake_post_ns);
    if (cpu().has_idle_vcpu()) spend_stalled(account, costs().kick_ns(host_.mean_transfer_ns));
    co_await run();
  }
  if (std::exchange(other.awaits_post_, false)) {
    co_await wake(other);
  } else {
    other.is_posted_ = true;
  }
}

sim::Task Worker::wake(Worker& other) {
  if (host_.random.chance(costs().lock_wake_preemption_chance)) {
    co_await unblock_urgently(other);
  } else {
    other.unblock();
  }
}

sim::Task Worker::sleep(sim::Duration duration, Account account) {
  spend(account, costs().sleep_ns);
  co_await run();
  const sim::Time since = now();
  leave();
  wait = {Activity::State::kAsleep, account};
  co_await delay(duration);
  co_await run();
  wait.reset();
  host_.tally.usage[account].asleep_ns += sim::to_ns(now() - since);
}

void Worker::log_work(Account account, sim::Duration duration) {
  if (std::exchange(logged_at_, now()) != now()) work_log_.clear();
  work_log_.emplace_back(account, duration);
}

Activity Worker::activity() const {
  Usage& usage = host_.tally.usage;
  if (wait) return {wait->first, usage[wait->second].cause};
  if (!has_vcpu()) return {wake_pending() ? Activity::State::kIdle : Activity::State::kQueued};
  // The work is done in the order it was added, and ends at the next wake-up.
  sim::Duration left = until_wake();
  for (std::size_t step = work_log_.size(); step > 0; --step) {
    const auto& [account, duration] = work_log_[step - 1];
    left -= duration;
    if (left <= sim::Duration{}) return {Activity::State::kRunning, usage[account].cause};
  }
  return {Activity::State::kQueued};
}

}  // namespace pgstatsim
