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
};

struct FittedCosts {
  std::vector<double> factors;          ///< On the profile's values, by unknown.
  std::vector<double> log_covariance;   ///< Of the factors' logarithms, row by row.
  std::vector<double> predicted;        ///< Every observation, those left out too.
  std::vector<double> standard_errors;  ///< Of their residuals, from that covariance alone.
  bool has_converged = false;
};

struct FitPlan {
  std::string profile;  ///< Its costs are the priors' centres.
  std::vector<Unknown> unknowns;
  std::vector<Observation> observations;
  std::vector<std::vector<std::size_t>> left_out = {{}};  ///< Observations, for each fit.
  int most_rounds = 8;
  Effort effort;
  std::function<void(const std::string&)> report_progress = [](const std::string&) {};
};

/// Finds the most probable costs, once for each set of observations that is left out.
///
/// Priors are log-normal and cut off at three spreads. A residual counts in units of its
/// observation's noise, and only linearly beyond two of them (Huber). Steps are Levenberg's, on
/// differences of fixed-seed runs. Every fit starts from the priors. Each round takes fresh
/// derivatives and descends as far as they lead, and the fit ends when a round gains next to
/// nothing.
std::vector<FittedCosts> fit_costs(const FitPlan& plan, const Context& context);

}  // namespace pgstatsim
