#pragma once

#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "models/resources/worker.h"

namespace pgstatsim {

/// Group commit. One backend flushes all WAL that was there when it began. Those who come meanwhile
/// sleep, and are woken together; the first that is still not covered flushes next.
class WalFlusher {
 public:
  explicit WalFlusher(sim::Duration flush) : flush_(flush) {}

  /// Returns once everything that `backend` has written is on disk.
  sim::Task flush(Worker& backend);

 private:
  sim::Duration flush_;
  std::uint64_t inserted_ = 0;
  std::uint64_t flushed_ = 0;
  bool is_flushing_ = false;
  std::vector<Worker*> waiters_;
};

/// Locks on rows, each handed on in order of arrival. O(1).
class RowLocks {
 public:
  sim::Task acquire(Worker& backend, std::uint64_t row);
  sim::Task release(Worker& backend, std::uint64_t row);

 private:
  std::unordered_map<std::uint64_t, std::deque<Worker*>> waiters_of_held_;
};

}  // namespace pgstatsim
