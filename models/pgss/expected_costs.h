#pragma once

#include "models/analytic/load.h"
#include "models/pgss/step_costs.h"
#include "models/report.h"

namespace pgstatsim::pgss {

/// The module in the analytic model: the simulator's steps, counted for an average statement.
class ExpectedCosts {
 public:
  /// `module` must outlive it.
  ExpectedCosts(const Module& module, const Churn& churn);

  void add_demand(const Load& load, Demand& demand) const;
  void report(const Load& load, Report& report) const;

 private:
  struct Pauses {
    double eviction_ns = 0;
    double compaction_ns = 0;
  };

  Pauses pauses(const Load& load, const StepCosts& steps) const;

  const Module& module_;
  SteadyState steady_;

  // All for one statement sent.
  double visits_ = 0;
  double stores_ = 0;
  double counts_ = 0;
  double plan_counts_ = 0;
  double clock_reads_ = 0;
  double warm_executions_ = 0;
  double cold_executions_ = 0;
  double hottest_counts_ = 0;
  double squared_counts_ = 0;
  MissShares entry_misses_;  ///< Of an average visit.
};

}  // namespace pgstatsim::pgss
