#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "models/feature/mechanism.h"
#include "models/features/stat_statements/module/accounts.h"
#include "models/features/stat_statements/module/step_costs.h"
#include "models/features/stat_statements/store/entry_guard.h"
#include "models/features/stat_statements/store/table_lock.h"
#include "models/features/stat_statements/table/miss_chance.h"
#include "models/features/stat_statements/table/settled_table.h"
#include "models/features/stat_statements/table/text_file.h"

namespace pgstatsim::pgss {

/// One of a statement's calls of the module's store.
struct StoreCall {
  Statement statement;
  bool counts = false;    ///< Else it comes at parse time, with a text to normalize.
  bool is_first = false;  ///< Of this statement, so the entry may have left the caches.
  double calls = 1;       ///< That it brings to the entry.
};

/// The module's shared memory and text file in a simulated server, with the operations that a
/// store is made of. Which lock each needs is the store's business.
class SharedTable : public Mechanism {
 public:
  using Slot = EntryTable::Slot;

  SharedTable(const Module& module, const SettledTable& start, const EntryGuard& guard,
              ResourceSet& resources);

  bool has_text_file() const { return module_.has_text_file; }
  const TextFile& text_file() const { return file_; }
  LwLock& lock_of(const StoreCall& call) { return lock_.of(call.statement.key); }
  Slot find(const StoreCall& call) const { return table_.find(call.statement.key); }
  bool is_busy(Slot slot) const { return slot != EntryTable::kAbsent && guards_->is_busy(slot); }

  /// Notes the luck of the draw, so that a run can take it out. Once for each statement.
  void note_draw(Worker& backend, Statement statement) const {
    if (!miss_chance_) return;
    backend.host().tally.surplus_misses +=
        static_cast<double>(table_.find(statement.key) == EntryTable::kAbsent) -
        miss_chance_->value();
  }

  /// The table's lines have pushed some of the statement's data out of the caches.
  PGSTATSIM_INLINE void displace_data(Worker& backend, const StoreCall& call) const {
    if (call.is_first) backend.spend(cache_misses_, steps_.displaced_data);
  }

  PGSTATSIM_INLINE Slot look_up(Worker& backend, const StoreCall& call) const {
    backend.spend(hits_, steps_.lookup);
    if (call.is_first) backend.spend(cache_misses_, steps_.first_lookup(line_ns(backend, call)));
    return find(call);
  }

  /// Loses the count if there is no entry.
  PGSTATSIM_INLINE sim::Task count(Worker& backend, Slot slot, const StoreCall& call) {
    if (slot == EntryTable::kAbsent) {
      ++backend.host().tally.counts[kLostCounts];
      return {};
    }
    table_.count(slot, call.calls);
    return guards_->count(backend, slot, steps_.counting(line_ns(backend, call)));
  }

  void count_locally(Worker& backend) const { backend.spend(hits_, steps_.counting_locally()); }

  /// Adds to the entry's usage now, and to its counters in `merged_share` of the calls.
  void count_for_later(Worker& backend, const StoreCall& call, double merged_share);

  void normalize(Worker& backend, const StoreCall& call) const;
  sim::Task write_text(Worker& backend, std::uint32_t text_bytes);
  sim::Task write_text(Worker& backend, const StoreCall& call) {
    return write_text(backend, text_bytes_of(call));
  }

  /// These two need the exclusive lock of the key. The first evicts if the table is full.
  sim::Task make_entry(Worker& backend, StoreCall call);
  sim::Task compact_if_needed(Worker& backend, std::uint64_t key) {
    return file_.needs_compaction() ? compact(backend, key) : sim::Task{};
  }

  /// For a design whose passes stop nobody. The first removes the victims of a full table, and
  /// the second then spends the time for it. If the table fills again meanwhile, misses wait.
  std::optional<EntryTable::Pass> make_room();
  sim::Task do_pass_beside_others(Worker& backend, EntryTable::Pass pass);
  sim::Task wait_for_room(Worker& backend);

  /// For another feature: adds a text to the statement's entry, and compacts the file if need be.
  sim::Task append_text(Worker& backend, Statement statement, std::uint32_t text_bytes);

  /// Does the episodes that the run has asked for. The backend must hold no lock.
  PGSTATSIM_INLINE sim::Task stage_if_due(Worker& backend) {
    return eviction_.is_due || compaction_.is_due ? stage(backend) : sim::Task{};
  }

  std::vector<Episode*> episodes() override;
  std::size_t size_bytes() const override { return table_.size_bytes(); }
  void report(const Tally& tally, Report& report) const override;

 private:
  double line_ns(const Worker& backend, const StoreCall& call) const {
    return module_.paths[call.statement.group].entry_misses.latency_ns(backend.costs());
  }
  std::uint32_t text_bytes_of(const StoreCall& call) const {
    return static_cast<std::uint32_t>(module_.traffic.groups[call.statement.group].text_bytes);
  }
  double live_bytes() const;
  void rewrite_file() { file_.compact(live_bytes(), static_cast<double>(table_.size())); }
  sim::Task evict(Worker& backend, std::uint64_t key);
  sim::Task evict_or_wait(Worker& backend, std::uint64_t key);
  sim::Task compact(Worker& backend, std::uint64_t key);
  sim::Task stage(Worker& backend);
  static void charge(Worker& backend, Episode& episode, const Counter& passes, const Work& work);

  const Module& module_;
  SteadyState steady_;
  bool is_settled_;
  StepCosts steps_;
  Account hits_;
  Account cache_misses_;
  Account insertions_;
  Account text_writes_;
  Account clocks_;

  TableLock lock_;
  EntryTable table_;
  std::optional<MissChance> miss_chance_;  // Where keys are drawn at random, and some miss.
  TextFile file_;
  SharedLine& file_inode_;
  std::unique_ptr<EntryGuard::Guards> guards_;
  LwLock& pass_lock_;
  int fills_in_pass_ = 0;
  bool is_gathering_locks_ = false;
  Episode eviction_{&kEviction};
  Episode compaction_{&kCompaction};
};

}  // namespace pgstatsim::pgss
