#pragma once

#include <vector>

#include "models/feature/feature.h"
#include "models/features/stat_statements/designs/local_counters.h"
#include "models/features/stat_statements/module/step_costs.h"
#include "models/features/stat_statements/store/table_lock.h"
#include "models/features/stat_statements/table/settled_table.h"
#include "models/features/stat_statements/table/text_file.h"

namespace pgstatsim::pgss {

/// The module in a simulated server: one LWLock, one table, one text file.
class ModuleHooks : public Hooks {
 public:
  ModuleHooks(const Module& module, const SettledTable& start, const Host& host);

  sim::Task on_parse(Worker& backend, Statement statement) override;
  sim::Task on_plan(Worker& backend, Statement statement) override;
  sim::Task on_execute(Worker& backend, Statement statement) override;
  std::vector<Episode*> episodes() override;
  void report(const Tally& tally, Report& report) const override;

  /// For another feature: adds a text to the statement's entry, and compacts the file if need be.
  sim::Task append_text(Worker& backend, Statement statement, std::uint32_t text_bytes);

 private:
  struct Visit {
    Statement statement;
    bool counts = false;    ///< Else it is the call at parse time.
    bool is_first = false;  ///< Of this statement, so the entry may have left the caches.
  };

  sim::Task count_locally(Worker& backend) const;
  sim::Task store(Worker& backend, Visit visit);
  sim::Task insert(Worker& backend, Visit visit, bool& holds_lock);
  sim::Task write_text(Worker& backend, std::uint32_t text_bytes);
  sim::Task evict(Worker& backend, std::uint64_t key);
  sim::Task compact(Worker& backend, std::uint64_t key);
  double live_bytes() const;
  bool is_episode_due() const { return eviction_.is_due || compaction_.is_due; }
  sim::Task stage_due_episode(Worker& backend);
  void charge_eviction(Worker& backend, double repeated_share);
  void charge_compaction(Worker& backend, double extent_bytes, double live_bytes);
  void charge(Worker& backend, Episode& episode, double work_ns) const;

  const Module& module_;
  SteadyState steady_;
  bool is_settled_;
  StepCosts steps_;
  double transfer_ns_;  // Of a line that any backend may have used last.

  TableLock lock_;
  EntryTable table_;
  TextFile file_;
  EntryLocks entry_locks_;
  Router router_;
  sim::CacheLine file_inode_;
  Episode eviction_{Cause::kEviction};
  Episode compaction_{Cause::kCompaction};
};

}  // namespace pgstatsim::pgss
