#include "models/features/stat_statements/store/shared_table.h"

#include <utility>

#include "models/features/stat_statements/report/run_report.h"

namespace pgstatsim::pgss {

ModuleHooks::ModuleHooks(const Module& module, const SettledTable& start, const Host& host)
    : module_(module),
      steady_(module, start.churn),
      is_settled_(start.is_settled),
      steps_(module, steady_, host.costs),
      transfer_ns_(module.setup.topology.transfer_from_any_ns(module.setup.busy_vcpus())),
      lock_(module),
      table_(start.table),
      file_(module.max),
      entry_locks_(module),
      router_(module) {
  file_.compact(live_bytes(), static_cast<double>(table_.size()));
}

sim::Task ModuleHooks::count_locally(Worker& backend) const {
  backend.spend(Cause::kHits, backend.costs().lookup_ns + steps_.count_ns);
  return {};
}

sim::Task ModuleHooks::on_parse(Worker& backend, Statement statement) {
  if (!module_.paths[statement.group].stores_at_parse) return {};
  if (router_.route_of(backend, statement) != Route::kShared) return {};
  return store(backend, {.statement = statement, .is_first = true});
}

sim::Task ModuleHooks::on_plan(Worker& backend, Statement statement) {
  const Path& path = module_.paths[statement.group];
  if (!path.counts_plan) return {};
  const Route route = router_.route_of(backend, statement);
  if (route == Route::kUnsampled) return {};
  backend.spend(Cause::kClocks, 2 * backend.costs().clock_read_ns);
  backend.spend(Cause::kHits, steps_.instrument_ns / 2);
  if (route == Route::kLocal) return count_locally(backend);
  return store(backend,
               {.statement = statement, .counts = true, .is_first = !path.stores_at_parse});
}

sim::Task ModuleHooks::on_execute(Worker& backend, Statement statement) {
  const Path& path = module_.paths[statement.group];
  const Route route = router_.route_of(backend, statement);
  // A whole batch may pass without a statement that reaches the table.
  if (route != Route::kShared && is_episode_due()) return stage_due_episode(backend);
  if (route == Route::kUnsampled) return {};
  backend.spend(Cause::kClocks, path.execution_clock_reads * backend.costs().clock_read_ns);
  backend.spend(Cause::kHits, steps_.execution_hooks_ns(path));
  if (!path.counts_execution) return {};
  if (route == Route::kLocal) return count_locally(backend);
  return store(backend, {.statement = statement, .counts = true, .is_first = path.stores() == 1});
}

/// pgss_store.
sim::Task ModuleHooks::store(Worker& backend, Visit visit) {
  const Costs& costs = backend.costs();
  const bool may_skip = module_.design.skips_when_busy;
  LwLock& lock = lock_.of(visit.statement.key);
  if (visit.is_first) backend.spend_stalled(Cause::kCacheMisses, steps_.displaced_data_ns);
  co_await backend.run();
  if (is_episode_due()) co_await stage_due_episode(backend);

  bool holds_lock = !may_skip || lock.try_acquire(backend, LockMode::kShared);
  if (!may_skip) co_await lock.acquire(backend, LockMode::kShared);
  const double line_ns = module_.paths[visit.statement.group].entry_misses.latency_ns(costs);
  EntryTable::Slot slot = EntryTable::kAbsent;
  if (holds_lock) {
    backend.spend(Cause::kHits, costs.lookup_ns);
    if (visit.is_first) {
      backend.spend_stalled(Cause::kCacheMisses, steps_.first_lookup_stall_ns(line_ns));
    }
    slot = table_.find(visit.statement.key);
    if (slot == EntryTable::kAbsent) {
      co_await insert(backend, visit, holds_lock);
      if (holds_lock) slot = table_.find(visit.statement.key);
    }
  }
  if (may_skip) co_await backend.run();
  if (visit.counts) {
    if (slot == EntryTable::kAbsent || (may_skip && entry_locks_.is_spinlock_held(slot))) {
      ++backend.host().tally.counts[kSkippedCounts];
    } else {
      table_.count(slot, router_.calls_of(backend, visit.statement));
      co_await entry_locks_.count(backend, slot,
                                  {.work_ns = steps_.count_ns,
                                   .transfers = steps_.counter_transfers,
                                   .line_latency_ns = line_ns});
    }
  }
  co_await backend.run();
  if (holds_lock) co_await lock.release(backend);
}

/// The miss path. It begins with the shared lock and ends with the exclusive one, unless a design
/// gives that up.
sim::Task ModuleHooks::insert(Worker& backend, Visit visit, bool& holds_lock) {
  const auto [group, key] = visit.statement;
  const auto text_bytes = static_cast<std::uint32_t>(module_.traffic.groups[group].text_bytes);
  LwLock& lock = lock_.of(key);
  bool holds_shared = true;
  if (!visit.counts || !module_.has_text_file) {
    co_await backend.run();
    co_await lock.release(backend);
    holds_shared = false;
  }
  if (!visit.counts) {
    backend.spend(Cause::kInsertions,
                  steps_.normalize_ns(1, module_.setup.workload.groups[group].text_bytes));
  }
  co_await backend.run();

  const std::uint64_t compactions_before = file_.compactions();
  bool must_compact = false;
  // Whoever may give up writes its text only once it has the lock, or it would leave garbage.
  const bool writes_first = module_.has_text_file && !module_.design.skips_when_busy;
  if (writes_first) {
    if (!holds_shared) co_await lock.acquire(backend, LockMode::kShared);
    co_await write_text(backend, text_bytes);
    must_compact = file_.needs_compaction();
  }
  if (writes_first || holds_shared) {
    co_await lock.release(backend);
    co_await backend.run();
  }

  if (module_.design.skips_when_busy) {
    holds_lock = lock.try_acquire(backend, LockMode::kExclusive);
    if (!holds_lock) co_return;
  } else {
    co_await lock.acquire(backend, LockMode::kExclusive);
  }
  if (module_.has_text_file && (!writes_first || file_.compactions() != compactions_before)) {
    co_await write_text(backend, text_bytes);
    must_compact = must_compact || !writes_first;
  }
  // Eviction comes before the check for a duplicate, so the loser of a race can evict too.
  while (table_.is_full()) co_await evict(backend, key);
  backend.spend(Cause::kInsertions, steps_.insert_ns);
  backend.touch(Cause::kInsertions, lock_.header_of(key), 0, backend.costs().insert_transfers);
  if (module_.setup.rules.timestamps_entries)
    backend.spend(Cause::kClocks, backend.costs().clock_read_ns);
  if (table_.find(key) == EntryTable::kAbsent) {
    entry_locks_.renew(table_.insert(key, text_bytes), backend.vcpu());
    ++backend.host().tally.counts[kInsertions];
  }
  if (must_compact && file_.needs_compaction()) co_await compact(backend, key);
}

sim::Task ModuleHooks::append_text(Worker& backend, Statement statement, std::uint32_t text_bytes) {
  LwLock& lock = lock_.of(statement.key);
  co_await backend.run();
  co_await lock.acquire(backend, LockMode::kShared);
  co_await write_text(backend, text_bytes);
  co_await lock.release(backend);
  co_await backend.run();
  if (!file_.needs_compaction()) co_return;
  // A staged compaction is free of charge here, and so must not stop anybody.
  if (compaction_.is_staged) {
    file_.compact(live_bytes(), static_cast<double>(table_.size()));
    co_return;
  }
  co_await lock.acquire(backend, LockMode::kExclusive);
  co_await compact(backend, statement.key);
  co_await backend.run();
  co_await lock.release(backend);
}

sim::Task ModuleHooks::write_text(Worker& backend, std::uint32_t text_bytes) {
  file_.append(text_bytes);
  backend.host().tally.counts[kAppendedBytes] += text_bytes + 1;
  backend.spend(Cause::kTextWrites, steps_.open_ns);
  backend.spend_stalled(Cause::kTextWrites, backend.costs().file_open_transfers * transfer_ns_);
  co_await backend.run();
  backend.touch(Cause::kTextWrites, file_inode_,
                backend.sibling_slowdown() * steps_.write_ns(text_bytes),
                steps_.write_transfers(text_bytes));
  co_await backend.run();
}

sim::Task ModuleHooks::evict(Worker& backend, std::uint64_t key) {
  co_await lock_.widen(backend, key);
  if (table_.is_full()) {
    const EntryTable::Pass pass = table_.evict();
    file_.set_mean_record_bytes(pass.mean_record_bytes + steady_.plan_bytes_per_entry);
    if (!eviction_.is_staged) charge_eviction(backend, pass.repeated_share);
    co_await backend.run();
    ++eviction_.occurrences;
  }
  co_await lock_.narrow(backend, key);
}

sim::Task ModuleHooks::compact(Worker& backend, std::uint64_t key) {
  co_await lock_.widen(backend, key);
  if (file_.needs_compaction()) {
    if (!compaction_.is_staged) charge_compaction(backend, file_.extent_bytes(), live_bytes());
    file_.compact(live_bytes(), static_cast<double>(table_.size()));
    co_await backend.run();
    ++compaction_.occurrences;
  }
  co_await lock_.narrow(backend, key);
}

double ModuleHooks::live_bytes() const {
  return table_.record_bytes() +
         (steady_.plan_bytes_per_entry * static_cast<double>(table_.size()));
}

sim::Task ModuleHooks::stage_due_episode(Worker& backend) {
  constexpr std::uint64_t kAnyKey = 0;
  const bool evicts = std::exchange(eviction_.is_due, false);
  const bool compacts = std::exchange(compaction_.is_due, false);
  co_await backend.run();
  co_await lock_.of(kAnyKey).acquire(backend, LockMode::kExclusive);
  co_await lock_.widen(backend, kAnyKey);
  if (evicts) charge_eviction(backend, steady_.repeated_share);
  if (compacts) charge_compaction(backend, steady_.file_peak_bytes, steady_.live_bytes);
  co_await backend.run();
  co_await lock_.narrow(backend, kAnyKey);
  co_await backend.run();
  co_await lock_.of(kAnyKey).release(backend);
  co_await backend.run();
}

void ModuleHooks::charge_eviction(Worker& backend, double repeated_share) {
  charge(backend, eviction_, steps_.eviction_ns(repeated_share));
  ++backend.host().tally.counts[kEvictions];
}

void ModuleHooks::charge_compaction(Worker& backend, double extent_bytes, double live_bytes) {
  charge(backend, compaction_, steps_.compaction_ns(extent_bytes, live_bytes));
  ++backend.host().tally.counts[kCompactions];
}

void ModuleHooks::charge(Worker& backend, Episode& episode, double work_ns) const {
  const sim::Time start = backend.busy_until();
  // The others soon wait, so it has its core to itself, and no sibling slows it.
  backend.spend_stalled(episode.cause, work_ns);
  backend.spend_stalled(episode.cause, steps_.scan_stall_ns(transfer_ns_));
  episode.last = {backend.client, start, backend.busy_until() - start};
}

std::vector<Episode*> ModuleHooks::episodes() {
  std::vector<Episode*> all;
  for (const auto& [episode, per_statement] :
       {std::pair{&eviction_, steady_.evictions_per_statement},
        std::pair{&compaction_, steady_.compactions_per_statement}}) {
    if (per_statement == 0) continue;
    episode->interval_statements = 1 / per_statement;
    all.push_back(episode);
  }
  return all;
}

void ModuleHooks::report(const Tally& tally, Report& report) const {
  report_run(module_, steady_, tally,
             {.entries = static_cast<double>(table_.size()),
              .file_peak_bytes = file_.peak_bytes(),
              .record_bytes = live_bytes(),
              .stages_evictions = eviction_.is_staged,
              .began_settled = is_settled_},
             report);
}

}  // namespace pgstatsim::pgss
