#include "models/features/stat_statements/designs/policies.h"

namespace pgstatsim::pgss {
namespace {

class SkippingStore : public Store {
 public:
  sim::Task store(SharedTable& table, Worker& backend, StoreCall call) const override {
    LwLock& lock = table.lock_of(call);
    table.displace_data(backend, call);
    co_await backend.run();
    co_await table.stage_if_due(backend);

    bool holds_lock = lock.try_acquire(backend, LockMode::kShared);
    SharedTable::Slot slot = holds_lock ? table.look_up(backend, call) : EntryTable::kAbsent;
    if (holds_lock && slot == EntryTable::kAbsent) {
      co_await backend.run();
      co_await lock.release(backend);
      if (!call.counts) table.normalize(backend, call);
      co_await backend.run();
      holds_lock = lock.try_acquire(backend, LockMode::kExclusive);
      if (holds_lock) {
        // One who may give up writes its text only once it has the lock, or it would leave garbage.
        if (table.has_text_file()) co_await table.write_text(backend, call);
        co_await table.make_entry(backend, call);
        if (table.has_text_file()) co_await table.compact_if_needed(backend, call.statement.key);
        slot = table.find(call);
      }
    }
    co_await backend.run();
    if (table.is_busy(slot)) slot = EntryTable::kAbsent;
    if (call.counts) co_await table.count(backend, slot, call);
    co_await backend.run();
    if (holds_lock) co_await lock.release(backend);
  }

  Steps on_average(const MeanTable& table) const override {
    const step::GivingUp losing_the_count{&kLostCounts};
    step::Hold shared = table.lock(LockMode::kShared);
    shared.giving_up = {&kLostCounts, table.calls.counts / table.calls.stores};
    step::Hold exclusive = table.lock(LockMode::kExclusive);
    exclusive.giving_up = losing_the_count;

    Steps insertion = table.make_entry();
    if (table.module->has_text_file) {
      extend(insertion, table.write_text(table.steady->inserted_bytes));
    }
    Steps steps = table.unlocked_work();
    steps.push_back(repeat(table.calls.stores,
                           steps_of(Step{shared, table.look_up_and_count(losing_the_count)})));
    steps.push_back(
        repeat(table.steady->miss_ratio, steps_of(Step{exclusive, std::move(insertion)})));
    extend(steps, table.passes());
    return steps;
  }
};

}  // namespace

std::unique_ptr<const Store> skipping_store() { return std::make_unique<SkippingStore>(); }

}  // namespace pgstatsim::pgss
