#include "models/features/stat_statements/store/entry_guard.h"

#include "models/features/stat_statements/module/accounts.h"
#include "models/resources/spinlock.h"

namespace pgstatsim::pgss {
namespace {

class EntrySpinLocks : public EntryGuard::Guards {
 public:
  EntrySpinLocks(ResourceSet& resources, std::size_t entries)
      : protocol_(resources.of<SpinLocks>(kEntrySpinLock)), locks_(entries) {}

  sim::Task count(Worker& backend, EntryTable::Slot slot, const Work& counting) override {
    return protocol_.pass(backend, locks_[slot], counting);
  }

  void renew(const Worker& backend, EntryTable::Slot slot) override {
    locks_[slot] = {.last_vcpu = static_cast<std::int16_t>(backend.vcpu())};
  }

  bool is_busy(EntryTable::Slot slot) const override { return locks_[slot].is_held; }

 private:
  SpinLocks& protocol_;
  std::vector<SpinLock> locks_;
};

class SpinLockGuard : public EntryGuard {
 public:
  std::unique_ptr<Guards> start(ResourceSet& resources, std::size_t entries) const override {
    return std::make_unique<EntrySpinLocks>(resources, entries);
  }

  Steps on_average(const Costs& /*costs*/, const Work& counting, Spread spread,
                   std::optional<step::GivingUp> giving_up) const override {
    return steps_of(Step{step::Spin{
        .resource = &kEntrySpinLock, .work = counting, .spread = spread, .giving_up = giving_up}});
  }
};

}  // namespace

std::unique_ptr<const EntryGuard> spinlock_guard() { return std::make_unique<SpinLockGuard>(); }

}  // namespace pgstatsim::pgss
