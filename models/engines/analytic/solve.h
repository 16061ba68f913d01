#pragma once

#include <optional>
#include <vector>

#include "models/engines/analytic/visits.h"
#include "models/feature/feature.h"
#include "models/postgres/own_work.h"
#include "models/resources/spinlock_crowd.h"

namespace pgstatsim {

/// The analytic cost model: a closed network of clients, vCPUs and the features' locks, solved for
/// the throughput at which it balances. docs/analytic.md derives it.
class AnalyticModel {
 public:
  /// `setup` and `features` must outlive it.
  AnalyticModel(const Setup& setup, const Features& features);

  Outcome solve(const Drive& drive) const;

  /// Of a statement, with the own work of features, which no scale changes.
  double own_work_ns(double work_scale) const;

  /// A statement's time without a vCPU that no feature causes: the network, and its own waits.
  double away_ns() const;

  /// Without the features.
  Phases mean_phases(double work_scale) const { return work_.mean.scaled(work_scale); }

  /// What the features add to a statement when nobody has to wait.
  double feature_work_ns(double work_scale) const;

  /// Where the time of one of them then goes.
  Usage usage_of(const Feature& feature, double work_scale) const;

  /// The server at full load over a long run, in which its hottest spinlock may collapse.
  class LongRun {
   public:
    /// Each is for hand-overs of that lock that take `time_factor` times as long.
    double tps(double time_factor = 1) const;
    TwoStates states(double time_factor = 1) const;

   private:
    friend class AnalyticModel;

    double calm_tps_ = 0;
    double statements_per_transaction_ = 1;
    std::optional<SpinLockCrowd> crowd_;
  };

  LongRun long_run(double work_scale) const;
  double tps(double work_scale) const { return long_run(work_scale).tps(); }

  /// How log TPS of the calm server changes with the logarithm of each of `costs`, for the same own
  /// work.
  std::vector<double> log_tps_slopes(double work_scale, const CostList& costs) const;

 private:
  /// The features' steps at one set of costs.
  struct Pricing {
    Pricing(const AnalyticModel& model, const Costs& own_costs, double work_scale = 1);

    const Costs& costs;

    // A search changes the own work, and some steps must follow it.
    mutable Script script;
    mutable Visits visits;  ///< At no load; most stay so under any.
  };

  double work_ns(double work_scale) const { return mean_phases(work_scale).cpu_ns(); }

  /// The server at one guess of its throughput.
  struct State {
    Load load;
    Demand demand = {};
    double on_vcpu_ns = 0;  ///< For a statement, in all.
    double own_work_of_features_ns = 0;

    double cpu_utilization() const;
    double client_utilization() const;
    double serial_utilization() const { return load.statements_per_ns * demand.serial_ns; }
    double utilization() const;
  };

  State state_at(const Pricing& pricing, double work_scale, double statements_per_ns,
                 double run_queue_ns = 0, bool has_fixed_rate = false) const;
  double solve_statements_per_ns(double work_scale) const;
  State with_everyone_placed(const State& full_load, double work_scale) const;
  std::optional<SpinLockCrowd> crowd_at(const State& calm, double work_scale) const;
  static void add_crowd(const SpinLockCrowd::LongRun& crowd, State& state);
  bool is_lock_bound(const State& plain, const State& placed) const;

  const Setup& setup_;
  const Features& features_;
  OwnWork work_;
  sim::PairShares pairs_;
  double crowded_share_;
  Occasions occasions_;
  Pricing pricing_;
};

}  // namespace pgstatsim
