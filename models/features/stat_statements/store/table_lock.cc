#include "models/features/stat_statements/store/table_lock.h"

#include <algorithm>

namespace pgstatsim::pgss {
namespace {

constexpr std::size_t kMostStripes = 16'384;

}  // namespace

TableLock::TableLock(const Module& module) {
  while (partitions_.size() < module.design.partitions) {
    partitions_.emplace_back(module.setup.rules.has_atomic_lwlock);
  }
}

sim::Task TableLock::take_all(Worker& backend, std::uint64_t key) {
  // Always in one order, or two backends would deadlock.
  co_await backend.run();
  co_await of(key).release(backend);
  for (Partition& partition : partitions_) {
    co_await backend.run();
    co_await partition.lock.acquire(backend, LockMode::kExclusive);
  }
}

sim::Task TableLock::release_others(Worker& backend, std::uint64_t key) {
  for (Partition& partition : partitions_) {
    if (&partition.lock == &of(key)) continue;
    co_await backend.run();
    co_await partition.lock.release(backend);
  }
}

EntryLocks::EntryLocks(const Module& module)
    : kind_(module.design.entry_lock),
      spin_locks_(static_cast<std::size_t>(std::min<double>(module.max, module.traffic.keys()))),
      stripes_(kind_ == Design::EntryLock::kSpinLock ? 0
                                                     : std::min(spin_locks_.size(), kMostStripes)) {
}

sim::Task EntryLocks::count_otherwise(Worker& backend, EntryTable::Slot slot,
                                      CriticalSection section) {
  Stripe& stripe = stripes_[slot % stripes_.size()];
  backend.spend_stalled(Cause::kCacheMisses, section.line_latency_ns);
  if (kind_ == Design::EntryLock::kAtomics) {
    backend.spend(section.cause, section.work_ns);
    co_await backend.run();
    backend.touch(section.cause, stripe.counters, kAtomicsPerCount * backend.costs().atomic_ns,
                  section.transfers);
    co_return;
  }
  co_await backend.run();
  co_await stripe.lock.acquire(backend, LockMode::kExclusive);
  backend.spend(section.cause, section.work_ns);
  backend.touch(Cause::kCacheMisses, stripe.counters, 0, section.transfers);
  co_await backend.run();
  co_await stripe.lock.release(backend);
}

}  // namespace pgstatsim::pgss
