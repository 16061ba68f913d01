#pragma once

#include <vector>

#include "models/feature.h"
#include "models/locks/lwlock.h"
#include "models/locks/spinlock.h"
#include "models/pgss/settled_table.h"
#include "models/pgss/step_costs.h"
#include "models/pgss/text_file.h"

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

 private:
  struct Visit {
    Statement statement;
    bool counts = false;    ///< Else it is the call at parse time.
    bool is_first = false;  ///< Of this statement, so the entry may have left the caches.
  };

  sim::Task store(Worker& backend, Visit visit);
  sim::Task insert(Worker& backend, Visit visit);
  sim::Task write_text(Worker& backend, std::uint32_t text_bytes);
  sim::Task evict(Worker& backend);
  sim::Task compact(Worker& backend);
  sim::Task stage_due_episode(Worker& backend);
  void charge_eviction(Worker& backend, double repeated_share) const;
  void charge_compaction(Worker& backend, double extent_bytes, double live_bytes) const;

  const Module& module_;
  SteadyState steady_;
  bool is_settled_;
  StepCosts steps_;
  double transfer_ns_;  // Of a line that any backend may have used last.

  LwLock lock_;
  EntryTable table_;
  TextFile file_;
  SpinLocks spin_locks_;
  std::vector<SpinLock> entry_locks_;
  sim::CacheLine table_header_;
  sim::CacheLine file_inode_;
  Episode eviction_;
  Episode compaction_;
};

}  // namespace pgstatsim::pgss
