#pragma once

#include "base/report.h"
#include "models/features/stat_statements/module/step_costs.h"
#include "models/resources/lwlock_queue.h"

namespace pgstatsim::pgss {

/// The module in the analytic model: the simulator's steps, counted for an average statement.
class ExpectedCosts {
 public:
  /// `module` must outlive it.
  ExpectedCosts(const Module& module, const Churn& churn);

  void add_demand(const Load& load, Demand& demand) const { add_steps(load, demand); }
  void report(const Load& load, Report& report) const;

 private:
  struct Pauses {
    double eviction_ns = 0;
    double compaction_ns = 0;
  };

  /// All for one statement sent.
  struct Counts {
    double visits = 0;
    double stores = 0;
    double counts = 0;
    double local_counts = 0;
    double plan_counts = 0;
    double clock_reads = 0;
    double warm_executions = 0;
    double cold_executions = 0;
    double hottest_counts = 0;
    double squared_counts = 0;
    MissShares entry_misses;  ///< Of an average visit.
  };

  /// The rate matters only where counters are kept locally.
  Counts count_steps(double own_statements_per_ns) const;
  Counts counts_under(const Load& load) const;
  Pauses pauses(const Load& load, const StepCosts& steps) const;

  /// Returns the share of counts that a design skips.
  double add_steps(const Load& load, Demand& demand) const;
  double add_table_waits(const Load& load, const LwLockUse& use, Demand& demand) const;
  double add_entry_waits(const Load& load, const SpinLockUse& use, Demand& demand) const;

  const Module& module_;
  SteadyState steady_;
  Counts counts_;
};

}  // namespace pgstatsim::pgss
