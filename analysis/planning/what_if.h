#pragma once

#include "analysis/predict.h"

namespace pgstatsim::planning {

/// The longest that a statement waits for the module, of the pauses that come at least hourly.
double longest_pause_ms(const Prediction& prediction);
double eviction_pause_ms(const Prediction& prediction);
double compaction_pause_ms(const Prediction& prediction);
double scrape_stall_ms(const Prediction& prediction);

/// 0 where the prediction lacks it.
double figure_of(const Prediction& prediction, const std::string& name);

/// A user's server as it is, and with changes. The statements' own work stays fixed.
class WhatIf {
 public:
  /// `context` must outlive it. Throws InputError.
  WhatIf(const Scenario& scenario, const Context& context);

  /// With its settings file applied, and with the load that its export shows.
  const Scenario& scenario() const { return scenario_; }
  const Context& context() const { return context_; }
  const Setup& setup() const { return setup_; }
  int max() const;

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
};

}  // namespace pgstatsim::planning
