#include "models/resources/worker.h"

#include <utility>

namespace pgstatsim {

sim::Task Worker::wait_for_post(Cause cause) {
  if (!is_posted_) {
    spend(cause, costs().sleep_ns);
    co_await run();
  }
  if (std::exchange(is_posted_, false)) co_return;
  const sim::Time since = now();
  awaits_post_ = true;
  ++host_.sleepers;
  wait = {Activity::State::kAsleep, cause};
  co_await block();
  wait.reset();
  --host_.sleepers;
  host_.tally.usage.asleep_ns[cause] += sim::to_ns(now() - since);
  spend_stalled(cause, host_.cache_refill_ns);
  co_await run();
}

sim::Task Worker::post(Worker& other, Cause cause) {
  if (other.awaits_post_) {
    spend(cause, costs().wake_post_ns);
    if (cpu().has_idle_vcpu()) spend_stalled(cause, costs().idle_kick_ns);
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

sim::Task Worker::sleep(sim::Duration duration, Cause cause) {
  spend(cause, costs().sleep_ns);
  co_await run();
  const sim::Time since = now();
  leave();
  wait = {Activity::State::kAsleep, cause};
  co_await delay(duration);
  co_await run();
  wait.reset();
  host_.tally.usage.asleep_ns[cause] += sim::to_ns(now() - since);
}

void Worker::log_work(Cause cause, sim::Duration duration) {
  if (std::exchange(logged_at_, now()) != now()) work_log_.clear();
  work_log_.emplace_back(cause, duration);
}

Activity Worker::activity() const {
  if (wait) return *wait;
  if (!has_vcpu()) return {wake_pending() ? Activity::State::kIdle : Activity::State::kQueued};
  // The work is done in the order it was added, and ends at the next wake-up.
  sim::Duration left = until_wake();
  for (std::size_t step = work_log_.size(); step > 0; --step) {
    const auto& [cause, duration] = work_log_[step - 1];
    left -= duration;
    if (left <= sim::Duration{}) return {Activity::State::kRunning, cause};
  }
  return {Activity::State::kQueued};
}

}  // namespace pgstatsim
