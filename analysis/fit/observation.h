#pragma once

#include <string>
#include <vector>

#include "analysis/predict/predict.h"

namespace pgstatsim {

/// A measured number, and how to predict it: one figure summed over the scenarios, and divided by
/// the sum of another if `per` names one.
struct Observation {
  std::vector<Scenario> scenarios;
  std::string figure;
  std::string per;
  double factor = 1;  ///< Converts to the measurement's unit.
  double measured = 0;
  double noise = 1;          ///< The standard error of the measurement.
  bool is_relative = false;  ///< Noise and residuals are then in logarithms.

  /// For each scenario, or for none: the run that stands in for a server without statistics, with
  /// its TPS as baseline_tps. The CPU time of its own statistics is taken out of that.
  std::vector<Scenario> references = {};

  double residual(double predicted) const;
};

struct Expectation {
  double value = 0;
  Prediction prediction;  ///< Of the first scenario.
};

/// Predicts every observation on all cores. A scenario that several of them share runs once.
std::vector<Expectation> expect_all(const std::vector<Observation>& observations,
                                    const Context& context, const Effort& effort);

}  // namespace pgstatsim
