#pragma once

#include <optional>
#include <vector>

#include "models/engines/analytic/visits.h"
#include "models/feature/feature.h"
#include "models/postgres/own_work.h"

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
  Phases mean_phases(double work_scale) const { return work_.scaled(work_scale); }

  /// What the features add to a statement when nobody has to wait.
  double feature_work_ns(double work_scale) const;

  /// At full load.
  double tps(double work_scale) const;

  /// How log TPS at full load changes with the logarithm of each of `costs`, for the same own work.
  std::vector<double> log_tps_slopes(double work_scale, const CostList& costs) const;

  /// What is left of `tps` if a spinlock would collapse on a machine with `costs`.
  std::optional<double> tps_after_collapse(const Costs& costs, double work_scale, double tps) const;

 private:
  AnalyticModel(const Setup& setup, const Features& features, const OwnWork& work);

  /// The features' steps at one set of costs.
  struct Pricing {
    Pricing(const AnalyticModel& model, const Costs& own_costs);

    const Costs& costs;
    Script script;
    Visits visits;  ///< At no load; most stay so under any.
  };

  double work_ns(double work_scale) const { return work_.scaled(work_scale).cpu_ns(); }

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

  const Setup& setup_;
  const Features& features_;
  Phases work_;
  double waiting_share_;
  double untimed_share_;
  sim::PairShares pairs_;
  double crowded_share_;
  Occasions occasions_;
  Pricing pricing_;
};

}  // namespace pgstatsim
