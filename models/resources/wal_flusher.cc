#include "models/resources/wal_flusher.h"

#include <utility>

namespace pgstatsim {

sim::Task WalFlusher::flush(Worker& backend) {
  co_await backend.run();
  const std::uint64_t own = ++inserted_;
  while (flushed_ < own) {
    if (is_flushing_) {
      waiters_.push_back(&backend);
      co_await backend.wait_for_post(Cause::kOwnWork);
      continue;
    }
    is_flushing_ = true;
    const std::uint64_t covered = inserted_;
    co_await backend.sleep(flush_, Cause::kOwnWork);
    flushed_ = covered;
    is_flushing_ = false;
    const std::vector<Worker*> woken = std::exchange(waiters_, {});
    for (Worker* waiter : woken) co_await backend.post(*waiter, Cause::kOwnWork);
  }
}

sim::Task RowLocks::acquire(Worker& backend, std::uint64_t row) {
  co_await backend.run();
  const auto [held, was_free] = waiters_of_held_.try_emplace(row);
  if (was_free) co_return;
  held->second.push_back(&backend);
  co_await backend.wait_for_post(Cause::kOwnWork);
}

sim::Task RowLocks::release(Worker& backend, std::uint64_t row) {
  co_await backend.run();
  std::deque<Worker*>& waiters = waiters_of_held_.at(row);
  if (waiters.empty()) {
    waiters_of_held_.erase(row);
    co_return;
  }
  Worker& next = *waiters.front();
  waiters.pop_front();
  co_await backend.post(next, Cause::kOwnWork);
}

}  // namespace pgstatsim
