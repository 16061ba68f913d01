#include "models/features/stat_statements/store/shared_table.h"

#include <algorithm>
#include <utility>

#include "models/features/stat_statements/report/run_report.h"

namespace pgstatsim::pgss {

SharedTable::SharedTable(const Module& module, const SettledTable& start, const EntryGuard& guard,
                         ResourceSet& resources)
    : module_(module),
      steady_(module, start.churn),
      is_settled_(start.is_settled),
      steps_(module, steady_, resources.host().costs),
      hits_(resources.host().account(kHits)),
      cache_misses_(resources.host().account(causes::kCacheMisses)),
      insertions_(resources.host().account(kInsertions)),
      text_writes_(resources.host().account(kTextWrites)),
      clocks_(resources.host().account(causes::kClocks)),
      lock_(resources, module.design.partitions),
      table_(start.table),
      file_(module.max),
      file_inode_(resources.of<SharedLine>(kTextFile)),
      guards_(guard.start(resources, static_cast<std::size_t>(
                                         std::min<double>(module.max, module.traffic.keys())))),
      pass_lock_(resources.of<LwLock>(kEvictionPass)) {
  rewrite_file();
  if (steady_.miss_ratio > 0 &&
      std::ranges::none_of(module.setup.workload.groups, &QueryGroup::is_per_client)) {
    miss_chance_.emplace(module.traffic, table_);
  }
}

void SharedTable::count_for_later(Worker& backend, const StoreCall& call, double merged_share) {
  if (const Slot slot = find(call); slot != EntryTable::kAbsent) table_.count(slot, call.calls);
  backend.spend(hits_, steps_.counting_for_later());
  if (backend.host().random.chance(merged_share)) {
    backend.spend(hits_, steps_.counting(line_ns(backend, call)));
  }
}

void SharedTable::normalize(Worker& backend, const StoreCall& call) const {
  const QueryGroup& group = module_.setup.workload.groups[call.statement.group];
  backend.spend(insertions_,
                steps_.normalizing(1, group.text_bytes,
                                   module_.paths[call.statement.group].further_constants));
}

sim::Task SharedTable::write_text(Worker& backend, std::uint32_t text_bytes) {
  file_.append(text_bytes);
  backend.host().tally.counts[kAppendedBytes] += text_bytes + 1;
  backend.spend(text_writes_, steps_.opening);
  co_await backend.run();
  file_inode_.take_turn(backend, steps_.writing(text_bytes));
  co_await backend.run();
}

sim::Task SharedTable::make_entry(Worker& backend, StoreCall call) {
  const std::uint64_t key = call.statement.key;
  // Eviction comes before the check for a duplicate, so the loser of a race can evict too.
  while (table_.is_full()) {
    // GCC 12 miscompiles an awaited conditional expression.
    if (lock_.is_partitioned()) {
      co_await evict_or_wait(backend, key);
    } else {
      co_await evict(backend, key);
    }
  }
  backend.spend(insertions_, steps_.insertion.compute_ns);
  backend.touch(insertions_, lock_.header_of(key), 0, steps_.insertion.transfers);
  backend.spend(clocks_, steps_.timestamp);
  if (table_.find(key) != EntryTable::kAbsent) co_return;
  guards_->renew(backend, table_.insert(key, text_bytes_of(call)));
  if (miss_chance_) miss_chance_->add(key);
  ++backend.host().tally.counts[kInsertedEntries];
}

sim::Task SharedTable::append_text(Worker& backend, Statement statement, std::uint32_t text_bytes) {
  LwLock& lock = lock_.of(statement.key);
  co_await backend.run();
  co_await lock.acquire(backend, LockMode::kShared);
  co_await write_text(backend, text_bytes);
  co_await lock.release(backend);
  co_await backend.run();
  if (!file_.needs_compaction()) co_return;
  // A staged compaction is free of charge here, and so must not stop anybody.
  if (compaction_.is_staged) {
    rewrite_file();
    co_return;
  }
  co_await lock.acquire(backend, LockMode::kExclusive);
  co_await compact(backend, statement.key);
  co_await backend.run();
  co_await lock.release(backend);
}

std::optional<EntryTable::Pass> SharedTable::make_room() {
  if (!table_.is_full()) return std::nullopt;
  const EntryTable::Pass pass = table_.evict();
  if (miss_chance_) {
    for (const Slot victim : table_.free_slots())
      miss_chance_->remove(table_.entries()[victim].key);
  }
  file_.set_mean_record_bytes(pass.mean_record_bytes + steady_.plan_bytes_per_entry);
  return pass;
}

sim::Task SharedTable::do_pass_beside_others(Worker& backend, EntryTable::Pass pass) {
  // The pass that is running takes the excess too.
  if (eviction_.is_staged || ++fills_in_pass_ > 1) co_return;
  co_await backend.run();
  co_await pass_lock_.acquire(backend, LockMode::kExclusive);
  charge(backend, eviction_, kEvictionPasses, steps_.eviction_beside_hits(pass.repeated_share));
  co_await backend.run();
  fills_in_pass_ = 0;
  ++eviction_.occurrences;
  co_await pass_lock_.release(backend);
}

sim::Task SharedTable::wait_for_room(Worker& backend) {
  if (fills_in_pass_ <= 1) co_return;
  co_await pass_lock_.acquire(backend, LockMode::kShared);
  co_await backend.run();
  co_await pass_lock_.release(backend);
  co_await backend.run();
}

sim::Task SharedTable::evict(Worker& backend, std::uint64_t key) {
  co_await lock_.widen(backend, key);
  if (const auto pass = make_room()) {
    if (!eviction_.is_staged) {
      charge(backend, eviction_, kEvictionPasses, steps_.eviction(pass->repeated_share));
    }
    co_await backend.run();
    ++eviction_.occurrences;
  }
  co_await lock_.narrow(backend, key);
}

/// One of those who find the table full gathers the partitions' locks, and the others wait for it.
sim::Task SharedTable::evict_or_wait(Worker& backend, std::uint64_t key) {
  co_await lock_.of(key).release(backend);
  co_await backend.run();
  // The flag is set only under the exclusive lock, so that those who see it really wait.
  const bool only_waits = is_gathering_locks_;
  const LockMode mode = only_waits ? LockMode::kShared : LockMode::kExclusive;
  co_await pass_lock_.acquire(backend, mode);
  if (!only_waits) is_gathering_locks_ = true;
  co_await backend.run();
  if (only_waits) {
    co_await pass_lock_.release(backend);
    co_await backend.run();
  }
  co_await lock_.of(key).acquire(backend, LockMode::kExclusive);
  co_await backend.run();
  if (only_waits) co_return;
  if (table_.is_full()) co_await evict(backend, key);
  is_gathering_locks_ = false;
  co_await pass_lock_.release(backend);
  co_await backend.run();
}

sim::Task SharedTable::compact(Worker& backend, std::uint64_t key) {
  co_await lock_.widen(backend, key);
  if (file_.needs_compaction()) {
    if (!compaction_.is_staged) {
      charge(backend, compaction_, kCompactionPasses,
             steps_.compaction(file_.extent_bytes(), live_bytes()));
    }
    rewrite_file();
    co_await backend.run();
    ++compaction_.occurrences;
  }
  co_await lock_.narrow(backend, key);
}

double SharedTable::live_bytes() const {
  return table_.record_bytes() +
         (steady_.plan_bytes_per_entry * static_cast<double>(table_.size()));
}

sim::Task SharedTable::stage(Worker& backend) {
  constexpr std::uint64_t kAnyKey = 0;
  const bool evicts = std::exchange(eviction_.is_due, false);
  const bool compacts = std::exchange(compaction_.is_due, false);
  co_await backend.run();
  co_await lock_.of(kAnyKey).acquire(backend, LockMode::kExclusive);
  co_await lock_.widen(backend, kAnyKey);
  if (evicts) charge(backend, eviction_, kEvictionPasses, steps_.eviction(steady_.repeated_share));
  if (compacts) {
    charge(backend, compaction_, kCompactionPasses,
           steps_.compaction(steady_.file_peak_bytes, steady_.live_bytes));
  }
  co_await backend.run();
  co_await lock_.narrow(backend, kAnyKey);
  co_await backend.run();
  co_await lock_.of(kAnyKey).release(backend);
  co_await backend.run();
}

void SharedTable::charge(Worker& backend, Episode& episode, const Counter& passes,
                         const Work& work) {
  const sim::Time start = backend.busy_until();
  backend.spend(backend.host().account(*episode.cause), work);
  episode.last = {backend.client, start, backend.busy_until() - start};
  ++backend.host().tally.counts[passes];
}

std::vector<Episode*> SharedTable::episodes() {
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

void SharedTable::report(const Tally& tally, Report& report) const {
  report_run(module_, steady_, tally,
             {.entries = static_cast<double>(table_.size()),
              .file_peak_bytes = file_.peak_bytes(),
              .record_bytes = live_bytes(),
              .stages_evictions = eviction_.is_staged,
              .began_settled = is_settled_},
             report);
}

}  // namespace pgstatsim::pgss
