#include "models/worker.h"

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
  co_await block();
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
  co_await delay(duration);
  co_await run();
  host_.tally.usage.asleep_ns[cause] += sim::to_ns(now() - since);
}

}  // namespace pgstatsim
