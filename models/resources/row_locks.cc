#include "models/resources/row_locks.h"

namespace pgstatsim {

sim::Task RowLocks::acquire(Worker& backend, std::uint64_t row) {
  row_of_client_[backend.client] = row;
  co_await backend.run();
  const auto [held, was_free] = waiters_of_held_.try_emplace(row);
  if (was_free) co_return;
  held->second.push_back(&backend);
  co_await backend.wait_for_post(waits_);
}

sim::Task RowLocks::release(Worker& backend) {
  const auto held = row_of_client_.extract(backend.client);
  return held.empty() ? sim::Task{} : hand_on(backend, held.mapped());
}

sim::Task RowLocks::hand_on(Worker& backend, std::uint64_t row) {
  co_await backend.run();
  std::deque<Worker*>& waiters = waiters_of_held_.at(row);
  if (waiters.empty()) {
    waiters_of_held_.erase(row);
    co_return;
  }
  Worker& next = *waiters.front();
  waiters.pop_front();
  co_await backend.post(next, waits_);
}

double RowLocks::mean_wait_ns(const Load& load, double per_statement, double rows, double hold_ns) {
  const double utilization =
      load.statements_per_ns * per_statement * hold_ns / rows * load.other_clients_share();
  return hold_ns * utilization * stretch(utilization);
}

}  // namespace pgstatsim
