#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <unordered_map>

#include "models/resources/load.h"
#include "models/resources/worker.h"

namespace pgstatsim {

/// Locks on rows, each handed on in order of arrival. A backend holds at most one. O(1).
class RowLocks {
 public:
  RowLocks(Host& host, const Resource& resource)
      : waits_(host.account(*resource.cause, &resource)) {}

  sim::Task acquire(Worker& backend, std::uint64_t row);

  /// Does nothing if the backend holds none.
  sim::Task release(Worker& backend);

  /// The wait of one acquisition in the analytic model (M/M/1), when a row is drawn evenly.
  static double mean_wait_ns(const Load& load, double per_statement, double rows, double hold_ns);

 private:
  sim::Task hand_on(Worker& backend, std::uint64_t row);

  Account waits_;
  std::unordered_map<std::uint64_t, std::deque<Worker*>> waiters_of_held_;
  std::unordered_map<std::size_t, std::uint64_t> row_of_client_;
};

}  // namespace pgstatsim
