#include "models/resources/worker.h"

#include <algorithm>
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
  spend_stalled(account, host_.resume_ns);  // Done once it has a vCPU again.
  co_await block();
  wait.reset();
  --host_.sleepers;
  host_.tally.usage[account].asleep_ns += sim::to_ns(now() - since - sim::from_ns(host_.resume_ns));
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

sim::Task Worker::wake_urgently(Worker& other) { co_await unblock_urgently(other); }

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

Activity Worker::activity() const {
  Usage& usage = host_.tally.usage;
  if (wait) return {wait->first, usage[wait->second].cause};
  if (!has_vcpu()) return {wake_pending() ? Activity::State::kIdle : Activity::State::kQueued};
  // The work is done in the order it was added, and ends at the next wake-up.
  double left_ns = sim::to_ns(until_wake());
  const auto latest = [this](std::size_t back) -> const WorkLog::Piece& {
    return work_log_->pieces[(work_log_->count - back) % WorkLog::kPieces];
  };
  for (std::size_t back = 1; back <= std::min(work_log_->count, WorkLog::kPieces) &&
                             latest(back).added_at == latest(1).added_at;
       ++back) {
    left_ns -= latest(back).ns;
    if (left_ns < 1) return {Activity::State::kRunning, usage[latest(back).account].cause};
  }
  return {Activity::State::kQueued};
}

}  // namespace pgstatsim
