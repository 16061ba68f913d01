#pragma once

#include <cstdint>
#include <vector>

#include "models/resources/load.h"
#include "models/resources/worker.h"

namespace pgstatsim {

/// Group commit. One backend flushes all WAL that was there when it began. Those who come meanwhile
/// sleep, and are woken together; the first that is still not covered flushes next.
class WalFlusher {
 public:
  WalFlusher(Host& host, const Resource& resource)
      : waits_(host.account(*resource.cause, &resource)) {}

  /// Returns once everything that `backend` has written is on disk.
  sim::Task flush(Worker& backend, sim::Duration duration);

  /// How long that takes in the analytic model, with `per_statement` such calls.
  static double mean_wait_ns(const Load& load, double per_statement, double flush_ns);

 private:
  Account waits_;
  std::uint64_t inserted_ = 0;
  std::uint64_t flushed_ = 0;
  bool is_flushing_ = false;
  std::vector<Worker*> waiters_;
};

}  // namespace pgstatsim
