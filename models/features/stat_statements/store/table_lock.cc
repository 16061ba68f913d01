#include "models/features/stat_statements/store/table_lock.h"

#include "models/features/stat_statements/module/accounts.h"

namespace pgstatsim::pgss {

TableLock::TableLock(ResourceSet& resources, std::size_t partitions) {
  while (partitions_.size() < partitions) {
    partitions_.push_back({.lock = &resources.of<LwLock>(kTableLock, partitions_.size())});
  }
}

sim::Task TableLock::take_all(Worker& backend, std::uint64_t key) {
  // Always in one order, or two backends would deadlock.
  co_await backend.run();
  co_await of(key).release(backend);
  for (Partition& partition : partitions_) {
    co_await backend.run();
    co_await partition.lock->acquire(backend, LockMode::kExclusive);
  }
}

sim::Task TableLock::release_others(Worker& backend, std::uint64_t key) {
  for (Partition& partition : partitions_) {
    if (partition.lock == &of(key)) continue;
    co_await backend.run();
    co_await partition.lock->release(backend);
  }
}

}  // namespace pgstatsim::pgss
