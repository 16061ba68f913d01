#include "models/resources/wal_flusher.h"

#include <algorithm>
#include <utility>

namespace pgstatsim {

sim::Task WalFlusher::flush(Worker& backend, sim::Duration duration) {
  co_await backend.run();
  const std::uint64_t own = ++inserted_;
  while (flushed_ < own) {
    if (is_flushing_) {
      waiters_.push_back(&backend);
      co_await backend.wait_for_post(waits_);
      continue;
    }
    is_flushing_ = true;
    const std::uint64_t covered = inserted_;
    co_await backend.sleep(duration, waits_);
    flushed_ = covered;
    is_flushing_ = false;
    const std::vector<Worker*> woken = std::exchange(waiters_, {});
    for (Worker* waiter : woken) co_await backend.post(*waiter, waits_);
  }
}

double WalFlusher::mean_wait_ns(const Load& load, double per_statement, double flush_ns) {
  // Another commit is in the way for up to two flushes: the rest of one that it met, and its own.
  constexpr double kFlushesInTheWay = 2;
  const double meets_flush = std::min(1.0, load.statements_per_ns * per_statement * flush_ns *
                                               load.other_clients_share() * kFlushesInTheWay);
  // A commit that meets a flush waits for its rest, and then for one of its own. If it comes back
  // sooner than a flush takes, that rest is longer than by chance.
  const double between_ns = (load.statement_ns + load.away_ns) / per_statement;
  return flush_ns + (meets_flush * std::max(mean_rest_ns(flush_ns), flush_ns - between_ns));
}

}  // namespace pgstatsim
