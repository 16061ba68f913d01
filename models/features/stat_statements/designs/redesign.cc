// The redesign that is proposed for PostgreSQL 20, by the later of two development copies.

#include "models/features/stat_statements/designs/policies.h"

namespace pgstatsim::pgss {
namespace {

/// A pass that cannot keep up also evicts what came during it, up to as many entries again.
constexpr double kFillsPerSaturatedPass = 2;

/// The table's lock is left to insertions and compactions. A pass runs outside it.
sim::Task insert_beside_hits(SharedTable& table, Worker& backend, StoreCall call) {
  if (!call.counts) table.normalize(backend, call);
  co_await backend.run();
  co_await table.wait_for_room(backend);
  if (table.has_text_file()) co_await table.write_text(backend, call);

  LwLock& lock = table.lock_of(call);
  co_await lock.acquire(backend, LockMode::kExclusive);
  const auto pass = table.make_room();
  co_await table.make_entry(backend, call);
  if (table.has_text_file()) co_await table.compact_if_needed(backend, call.statement.key);
  co_await backend.run();
  co_await lock.release(backend);
  if (pass) co_await table.do_pass_beside_others(backend, *pass);
}

class Redesign : public Store {
 public:
  explicit Redesign(const Module& module) : module_(module) {}

  sim::Task store(SharedTable& table, Worker& backend, StoreCall call) const override {
    table.displace_data(backend, call);
    co_await backend.run();
    co_await table.stage_if_due(backend);
    if (table.look_up(backend, call) == EntryTable::kAbsent) {
      co_await insert_beside_hits(table, backend, call);
    }
    if (!call.counts) co_return;
    table.count_for_later(
        backend, call,
        module_.shared_call_share(call.statement.group, backend.statements_per_ns()));
  }

  Steps on_average(const MeanTable& table) const override {
    const SteadyState& steady = *table.steady;
    const StepCosts& costs = table.costs;
    const double line_ns = table.calls.entry_misses.latency_ns(costs.costs());
    Steps miss = steps_of(Step{table.lock(LockMode::kExclusive), table.make_entry()});
    if (module_.has_text_file) extend(miss, table.write_text(steady.inserted_bytes));

    Steps steps = table.unlocked_work();
    extend(
        steps,
        steps_of(spend(kHits, costs.lookup, table.calls.stores),
                 spend(causes::kCacheMisses, costs.first_lookup(line_ns), table.calls.first_stores),
                 spend(kHits, costs.counting_for_later(), table.calls.counts),
                 Step{step::ByRate{[this, merging = costs.counting(line_ns)](double own_per_ns) {
                   return steps_of(spend(kHits, merging, MeanCalls(module_, own_per_ns).counts));
                 }}},
                 repeat(steady.miss_ratio, std::move(miss))));
    if (steady.evictions_per_statement > 0) {
      steps.push_back(repeat(
          steady.evictions_per_statement,
          steps_of(take_turn(kEvictionPass, costs.eviction_beside_hits(steady.repeated_share),
                             Spread::evenly_over(kFillsPerSaturatedPass)))));
    }
    if (steady.compactions_per_statement > 0) {
      const Work compaction = costs.compaction(steady.file_peak_bytes, steady.live_bytes);
      steps.push_back(
          repeat(steady.compactions_per_statement, steps_of(spend(kCompaction, compaction))));
    }
    return steps;
  }

 private:
  const Module& module_;
};

}  // namespace

std::unique_ptr<const Store> redesigned_store(const Module& module) {
  return std::make_unique<Redesign>(module);
}

}  // namespace pgstatsim::pgss
