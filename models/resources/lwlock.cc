#include "models/resources/lwlock.h"

#include <limits>

namespace pgstatsim {

sim::Task LwLock::wait(Worker& worker, LockMode mode) {
  Queue& queue = mode == LockMode::kShared ? readers_ : writers_;
  Waiter waiter;
  waiter.worker = &worker;
  do {
    waiter.place = ++arrivals_;
    waiter.is_queued = true;
    queue.push_back(waiter);
    co_await change_list(worker);

    if (is_atomic_ && try_acquire(worker, mode)) {
      if (waiter.is_queued) {
        queue.erase(queue.iterator_to(waiter));
        // It leaves the list with the lock in hand, so the next ones find that busy too.
        co_await worker.run();
        co_await change_list(worker);
      } else {
        // A releaser has chosen this worker already. Its post must be consumed, lock in hand.
        may_wake_ = true;
        co_await worker.wait_for_post(waits_);
      }
      co_return;
    }
    co_await worker.wait_for_post(waits_);
    may_wake_ = true;
  } while (!try_acquire(worker, mode));
}

/// The list's lock is a bit of the lock word, taken and given back by atomic operations. It is a
/// spinlock, so those who wait for it slow its holder.
sim::Task LwLock::change_list(Worker& worker) {
  const Costs& costs = worker.costs();
  worker.touch(waits_, word_.line(), 2 * costs.atomic_ns, costs.lock_acquire_transfers + 1);
  co_await worker.run();
  const double links_ns = costs.wait_list_transfers * worker.host().any_transfer_ns;
  wait_list_.take_turn(worker, {.stall_ns = costs.atomic_ns + links_ns, .hand_overs = 1});
  co_await worker.run();
}

sim::Task LwLock::wake_waiters(Worker& releaser) {
  may_wake_ = false;
  Queue chosen;
  const auto visited = static_cast<double>(take_next_in_line(chosen));
  // Each waiter's link lies in a line that the waiter wrote last.
  releaser.touch(waits_, wait_list_.line(),
                 visited * releaser.costs().waiter_transfers * releaser.host().mean_transfer_ns,
                 releaser.costs().wait_list_transfers);
  co_await releaser.run();
  while (!chosen.empty()) {
    Worker& next = *chosen.front().worker;
    chosen.pop_front();
    co_await releaser.post(next, waits_);
  }
}

/// Returns how many waiters PostgreSQL's walk of the queue would have visited.
std::size_t LwLock::take_next_in_line(Queue& chosen) {
  constexpr std::uint64_t kNobody = std::numeric_limits<std::uint64_t>::max();
  const auto take_first = [&chosen](Queue& queue) {
    Waiter& waiter = queue.front();
    queue.pop_front();
    waiter.is_queued = false;
    chosen.push_back(waiter);
  };
  const std::uint64_t first_writer = writers_.empty() ? kNobody : writers_.front().place;
  if (readers_.empty() || first_writer < readers_.front().place) {
    take_first(writers_);
    return 1;
  }
  const std::size_t all = waiters();
  while (!readers_.empty() && (is_atomic_ || readers_.front().place < first_writer)) {
    take_first(readers_);
  }
  return is_atomic_ ? all : chosen.size();
}

}  // namespace pgstatsim
