#pragma once

#include <deque>
#include <vector>

#include "models/features/stat_statements/module/module.h"
#include "models/features/stat_statements/table/entry_table.h"
#include "models/resources/lwlock.h"
#include "models/resources/spinlock.h"

namespace pgstatsim::pgss {

/// The table's LWLock, or one for each partition of its keys.
class TableLock {
 public:
  explicit TableLock(const Module& module);

  LwLock& of(std::uint64_t key) { return partitions_[index_of(key)].lock; }
  sim::CacheLine& header_of(std::uint64_t key) { return partitions_[index_of(key)].header; }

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
    explicit Partition(bool is_atomic) : lock(is_atomic) {}

    LwLock lock;
    sim::CacheLine header;
  };

  std::size_t index_of(std::uint64_t key) const {
    return partitions_.size() == 1 ? 0 : (sim::scramble(key) >> 32U) % partitions_.size();
  }
  sim::Task take_all(Worker& backend, std::uint64_t key);
  sim::Task release_others(Worker& backend, std::uint64_t key);

  std::deque<Partition> partitions_;
};

/// What guards each entry's counters.
class EntryLocks {
 public:
  explicit EntryLocks(const Module& module);

  void renew(EntryTable::Slot slot, int vcpu) {
    spin_locks_[slot] = {.last_vcpu = static_cast<std::int16_t>(vcpu)};
  }
  bool is_spinlock_held(EntryTable::Slot slot) const { return spin_locks_[slot].is_held; }

  sim::Task count(Worker& backend, EntryTable::Slot slot, CriticalSection section) {
    return kind_ == Design::EntryLock::kSpinLock
               ? spinning_.pass(backend, spin_locks_[slot], section)
               : count_otherwise(backend, slot, section);
  }

 private:
  /// Entries share these by their slot, which only joins ones too rare to meet.
  struct Stripe {
    LwLock lock;
    sim::CacheLine counters;
  };

  sim::Task count_otherwise(Worker& backend, EntryTable::Slot slot, CriticalSection section);

  Design::EntryLock kind_;
  SpinLocks spinning_;
  std::vector<SpinLock> spin_locks_;
  std::vector<Stripe> stripes_;
};

}  // namespace pgstatsim::pgss
