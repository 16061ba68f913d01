#pragma once

#include "analysis/predict/make_setup.h"
#include "models/engines/analytic/solve.h"
#include "models/engines/simulated/simulate.h"

namespace pgstatsim {

/// One of the two servers of a prediction, ready to run by the scenario's model.
class Configuration {
 public:
  enum class Side : std::uint8_t { kBase, kCandidate };

  /// `context` must outlive it. Throws InputError.
  Configuration(const Scenario& scenario, Side side, const Context& context, const Effort& effort,
                const Variation& variation = {});
  Configuration(const Configuration&) = delete;
  Configuration& operator=(const Configuration&) = delete;
  ~Configuration() = default;

  const Setup& setup() const { return setup_; }
  const Features& features() const { return features_; }
  bool has_statistics() const { return features_.size() > bare_features_.size(); }
  bool is_simulated() const { return is_simulated_; }

  Drive drive_for(double work_scale, std::optional<double> rate_tps) const;

  Outcome run(double work_scale, std::optional<double> rate_tps = std::nullopt) const {
    return run(work_scale, rate_tps, effort_);
  }

  Outcome run_briefly(double work_scale, const Effort& effort) const {
    return run(work_scale, std::nullopt, effort);
  }

  /// Does two runs, on two cores if they are simulated. Formulas take less time than a new thread.
  void run_beside(const std::function<void()>& one, const std::function<void()>& other) const;

  /// The same by the analytic model, whichever the scenario names.
  Outcome estimate(const Drive& drive) const { return finished(analytic_.solve(drive), drive); }

  const AnalyticModel& analytic() const { return analytic_; }

  /// Of the same server without statistics, by the analytic model.
  double bare_tps(double work_scale) const {
    return AnalyticModel(setup_, bare_features_).tps(work_scale);
  }

 private:
  Configuration(const Scenario& own, bool is_bare, const Context& context, const Effort& effort,
                const Variation& variation);

  Outcome run(double work_scale, std::optional<double> rate_tps, const Effort& effort) const;
  Outcome finished(Outcome outcome, const Drive& drive) const;

  const Context& context_;
  Effort effort_;
  bool is_simulated_;
  std::optional<std::uint64_t> statement_limit_;
  Setup setup_;
  Features bare_features_;
  Features features_;
  AnalyticModel analytic_;
};

}  // namespace pgstatsim
