#pragma once

#include <vector>

#include "models/resources/lwlock.h"
#include "models/resources/resource_set.h"

namespace pgstatsim::pgss {

/// The table's LWLock, or one for each partition of its keys.
class TableLock {
 public:
  TableLock(ResourceSet& resources, std::size_t partitions);

  LwLock& of(std::uint64_t key) { return *partitions_[index_of(key)].lock; }
  sim::CacheLine& header_of(std::uint64_t key) { return partitions_[index_of(key)].header; }

  bool is_partitioned() const { return partitions_.size() > 1; }

  /// From the exclusive lock of `key` to that of the whole table, and back. With partitions, the
  /// first lets go of its own lock meanwhile.
  sim::Task widen(Worker& backend, std::uint64_t key) {
    return partitions_.size() == 1 ? sim::Task{} : take_all(backend, key);
  }
  sim::Task narrow(Worker& backend, std::uint64_t key) {
    return partitions_.size() == 1 ? sim::Task{} : release_others(backend, key);
  }

 private:
  struct Partition {
    LwLock* lock;
    sim::CacheLine header = {};
  };

  PGSTATSIM_INLINE std::size_t index_of(std::uint64_t key) const {
    return partitions_.size() == 1 ? 0 : (sim::scramble(key) >> 32U) % partitions_.size();
  }
  sim::Task take_all(Worker& backend, std::uint64_t key);
  sim::Task release_others(Worker& backend, std::uint64_t key);

  std::vector<Partition> partitions_;
};

}  // namespace pgstatsim::pgss
