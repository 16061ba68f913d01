#pragma once

#include "analysis/planning/pauses.h"
#include "analysis/predict/predict.h"

namespace pgstatsim::planning {

/// A user's server as it is, and with changes. The statements' own work stays fixed.
class WhatIf {
 public:
  /// `context` must outlive it. Throws InputError.
  WhatIf(const Scenario& scenario, const Context& context);

  /// With its settings file applied, and with the load that its export shows.
  const Scenario& scenario() const { return scenario_; }
  const Context& context() const { return context_; }
  const Setup& setup() const { return setup_; }
  bool has_two_readings() const { return !anchor_.unknown.empty(); }
  int max() const { return max_; }

  Prediction predicted(const Overrides& changes) const { return predicted(changes, context_); }
  Prediction predicted(const Overrides& changes, const Context& context) const;

  /// By the analytic model.
  Prediction estimated(Overrides changes) const;

 private:
  void take_load_from_export();

  const Context& context_;
  Scenario scenario_;
  Anchor anchor_;
  Setup setup_;
  int max_ = 0;
};

}  // namespace pgstatsim::planning
