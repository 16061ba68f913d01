// What has been proposed in place of an entry's spinlock: an LWLock, or atomic counters.

#include <algorithm>
#include <deque>

#include "models/features/stat_statements/designs/policies.h"

namespace pgstatsim::pgss {
namespace {

/// Entries share their guards by slot beyond this many, which only joins ones too rare to meet.
constexpr std::size_t kMostStripes = 16'384;

/// A count updates about this many fields that are not zero.
constexpr double kAtomicsPerCount = 8;

/// With either guard, the first line of an entry that has left the caches is fetched beforehand.
Work fetching(const Work& counting) { return {.stall_ns = counting.line_latency_ns}; }

Work atomic_updates(const Costs& costs, const Work& counting) {
  return {.stall_ns = kAtomicsPerCount * costs.atomic_ns, .transfers = counting.transfers};
}

class EntryLwLocks : public EntryGuard::Guards {
 public:
  EntryLwLocks(Host& host, std::size_t entries)
      : hits_(host.account(kHits)),
        cache_misses_(host.account(causes::kCacheMisses)),
        counters_(std::min(entries, kMostStripes)) {
    while (locks_.size() < counters_.size()) locks_.emplace_back(host, kEntryLwLock);
  }

  sim::Task count(Worker& backend, EntryTable::Slot slot, const Work& counting) override {
    return count_under(backend, slot % locks_.size(), counting);
  }

 private:
  sim::Task count_under(Worker& backend, std::size_t stripe, Work counting) {
    backend.spend(cache_misses_, fetching(counting));
    co_await backend.run();
    co_await locks_[stripe].acquire(backend, LockMode::kExclusive);
    backend.spend(hits_, counting.compute_ns);
    backend.touch(cache_misses_, counters_[stripe], 0, counting.transfers);
    co_await backend.run();
    co_await locks_[stripe].release(backend);
  }

  Account hits_;
  Account cache_misses_;
  std::vector<sim::CacheLine> counters_;
  std::deque<LwLock> locks_;
};

class LwLockGuard : public EntryGuard {
 public:
  std::unique_ptr<Guards> start(ResourceSet& resources, std::size_t entries) const override {
    return std::make_unique<EntryLwLocks>(resources.host(), entries);
  }

  Steps on_average(const Costs& /*costs*/, const Work& counting, Spread spread,
                   std::optional<step::GivingUp> /*giving_up*/) const override {
    return steps_of(
        spend(causes::kCacheMisses, fetching(counting)),
        Step{step::Hold{.resource = &kEntryLwLock, .mode = LockMode::kExclusive, .spread = spread},
             steps_of(compute(kHits, counting.compute_ns),
                      spend(causes::kCacheMisses, {.transfers = counting.transfers}))});
  }
};

class EntryAtomics : public EntryGuard::Guards {
 public:
  EntryAtomics(Host& host, std::size_t entries)
      : hits_(host.account(kHits)),
        cache_misses_(host.account(causes::kCacheMisses)),
        counters_(std::min(entries, kMostStripes), SharedLine(host, kEntryAtomics)) {}

  sim::Task count(Worker& backend, EntryTable::Slot slot, const Work& counting) override {
    return update(backend, counters_[slot % counters_.size()], counting);
  }

 private:
  sim::Task update(Worker& backend, SharedLine& counters, Work counting) const {
    backend.spend(cache_misses_, fetching(counting));
    backend.spend(hits_, counting.compute_ns);
    co_await backend.run();
    counters.take_turn(backend, atomic_updates(backend.costs(), counting));
  }

  Account hits_;
  Account cache_misses_;
  std::vector<SharedLine> counters_;
};

class AtomicsGuard : public EntryGuard {
 public:
  std::unique_ptr<Guards> start(ResourceSet& resources, std::size_t entries) const override {
    return std::make_unique<EntryAtomics>(resources.host(), entries);
  }

  Steps on_average(const Costs& costs, const Work& counting, Spread spread,
                   std::optional<step::GivingUp> /*giving_up*/) const override {
    return steps_of(spend(causes::kCacheMisses, fetching(counting)),
                    compute(kHits, counting.compute_ns),
                    take_turn(kEntryAtomics, atomic_updates(costs, counting), spread));
  }
};

}  // namespace

std::unique_ptr<const EntryGuard> lwlock_guard() { return std::make_unique<LwLockGuard>(); }
std::unique_ptr<const EntryGuard> atomics_guard() { return std::make_unique<AtomicsGuard>(); }

}  // namespace pgstatsim::pgss
