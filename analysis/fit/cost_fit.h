#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/fit/observation.h"

namespace pgstatsim {

/// One unknown of a fit: a factor on one cost, or on several that move together.
struct Unknown {
  std::vector<std::string> costs;
  double prior_spread = 2;  ///< The factor by which it may well differ from the profile's value.
  double first_factor = 1;  ///< Where the search begins. It has no weight in the result.
};

struct FittedCosts {
  std::vector<double> factors;          ///< On the profile's values, by unknown.
  std::vector<double> log_covariance;   ///< Of the factors' logarithms, row by row.
  std::vector<double> predicted;        ///< Every observation, those left out too.
  std::vector<double> standard_errors;  ///< Of their residuals, from that covariance alone.
};

struct FitPlan {
  std::string profile;  ///< Its costs are the priors' centres.
  std::vector<Unknown> unknowns;
  std::vector<Observation> observations;
  std::vector<std::vector<std::size_t>> folds;  ///< The observations that each leaves out.
  int steps = 6;
  int analytic_steps = 0;  ///< That each fold takes first, where the priors are far from the fit.
  Effort effort;
  std::function<void(const std::string&)> report_progress = [](const std::string&) {};
};

/// Finds the most probable costs, from all observations and then for each fold.
///
/// Priors are log-normal and cut off at three spreads. A residual counts in units of its
/// observation's noise, and only linearly beyond two of them (Huber). Steps are Levenberg's, on
/// differences of fixed-seed runs. A fold starts afresh from the priors and never sees a row that
/// it leaves out; it only borrows the model's derivatives from the full fit.
std::vector<FittedCosts> fit_costs(const FitPlan& plan, const Context& context);

}  // namespace pgstatsim
