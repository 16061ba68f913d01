#include "models/features/stat_statements/store/store.h"

namespace pgstatsim::pgss {
namespace {

/// The miss path. It begins with the shared lock, and ends with the exclusive one.
sim::Task insert(SharedTable& table, Worker& backend, StoreCall call) {
  LwLock& lock = table.lock_of(call);
  const bool normalizes = !call.counts;
  if (normalizes || !table.has_text_file()) {
    co_await backend.run();
    co_await lock.release(backend);
  }
  if (normalizes) table.normalize(backend, call);
  co_await backend.run();

  // The text is written under the shared lock, so that hits go on meanwhile.
  const std::uint64_t compactions_before = table.text_file().compactions();
  bool must_compact = false;
  if (table.has_text_file()) {
    if (normalizes) co_await lock.acquire(backend, LockMode::kShared);
    co_await table.write_text(backend, call);
    must_compact = table.text_file().needs_compaction();
    co_await lock.release(backend);
    co_await backend.run();
  }

  co_await lock.acquire(backend, LockMode::kExclusive);
  // A compaction between the two locks has thrown the text away.
  if (table.text_file().compactions() != compactions_before) {
    co_await table.write_text(backend, call);
  }
  co_await table.make_entry(backend, call);
  if (must_compact) co_await table.compact_if_needed(backend, call.statement.key);
}

class StockStore : public Store {
 public:
  /// As pgss_store does it.
  sim::Task store(SharedTable& table, Worker& backend, StoreCall call) const override {
    LwLock& lock = table.lock_of(call);
    table.displace_data(backend, call);
    co_await backend.run();
    co_await table.stage_if_due(backend);

    co_await lock.acquire(backend, LockMode::kShared);
    SharedTable::Slot slot = table.look_up(backend, call);
    if (slot == EntryTable::kAbsent) {
      co_await insert(table, backend, call);
      slot = table.find(call);
    }
    if (call.counts) co_await table.count(backend, slot, call);
    co_await backend.run();
    co_await lock.release(backend);
  }

  Steps on_average(const MeanTable& table) const override {
    const SteadyState& steady = *table.steady;
    Steps miss = steps_of(Step{table.lock(LockMode::kExclusive), table.make_entry()});
    if (table.module->has_text_file) {
      // Only a call that has normalized must take the shared lock again to write.
      step::Hold writing = table.lock(LockMode::kShared, step::Hold::Length::kLong);
      for (const double share : {steady.normalized_share, 1 - steady.normalized_share}) {
        miss.push_back(
            repeat(share, steps_of(Step{writing, table.write_text(steady.inserted_bytes)})));
        writing.is_held_already = true;
      }
    }
    Steps steps = table.unlocked_work();
    steps.push_back(repeat(table.calls.stores, steps_of(Step{table.lock(LockMode::kShared),
                                                             table.look_up_and_count()})));
    steps.push_back(repeat(steady.miss_ratio, std::move(miss)));
    extend(steps, table.passes());
    return steps;
  }
};

}  // namespace

std::unique_ptr<const Store> stock_store() { return std::make_unique<StockStore>(); }

}  // namespace pgstatsim::pgss
