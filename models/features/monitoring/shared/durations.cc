#include "models/features/monitoring/shared/durations.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pgstatsim::monitoring {
namespace {

/// Of a time whose spread the inputs do not show: its standard deviation, as a share of its mean.
constexpr double kUsualVariation = 0.4;

/// The factors to which a time is known, if the view has measured it and if not.
constexpr double kDoubtIfTimed = 1.3;
constexpr double kDoubtIfNot = 2;

double guessed_factor(const Setup& setup, double doubt) {
  const Guess guess = setup.guess_for(kDurationsDoubt);
  if (guess == Guess::kLikeliest) return 1;
  return guess == Guess::kHarsh ? doubt : 1 / doubt;
}

}  // namespace

Duration Duration::of_own_work(double mean_ns, const Setup& setup) {
  const double guessed_ns = mean_ns * guessed_factor(setup, kDoubtIfNot);
  return {guessed_ns, std::pow(kUsualVariation * guessed_ns, 2)};
}

Duration Duration::of_execution(const Call& call, const Setup& setup) {
  const QueryGroup& group = call.group;
  const std::optional<double>& mean_square_ms2 = group.execution.mean_square_ms2;
  if (!group.execute_ns || group.execution.is_timed_by_plan) {
    return of_own_work(call.phases.execute_ns + call.phases.wait_ns, setup);
  }
  // A nested statement's time counts with its caller's, so only its square is left.
  const double timed_ns =
      group.is_nested ? 1e6 * std::sqrt(mean_square_ms2.value_or(0)) : *group.execute_ns;
  double variation_squared = kUsualVariation * kUsualVariation;
  if (mean_square_ms2 && timed_ns > 0 && !group.is_nested) {
    variation_squared = std::max((1e12 * *mean_square_ms2 / (timed_ns * timed_ns)) - 1, 1e-4);
  }
  const double here_ns =
      timed_ns + ((setup.timed_cpu_factor - 1) * group.timed_cpu_ns()) + group.added_wait_ns;
  const double mean_ns = here_ns * guessed_factor(setup, kDoubtIfTimed);
  return {mean_ns, variation_squared * mean_ns * mean_ns};
}

double Duration::share_from(double threshold_ms) const {
  if (threshold_ms <= 0) return threshold_ms == 0 ? 1 : 0;
  if (mean_ns_ < 1) return 0;
  const double log_variance = std::log1p(variance_ns2_ / (mean_ns_ * mean_ns_)) + 1e-12;
  const double deviations =
      (std::log(1e6 * threshold_ms / mean_ns_) + (log_variance / 2)) / std::sqrt(log_variance);
  // Further out, the shape of the tail is no more than an assumption.
  constexpr double kFurthestDeviations = 5;
  return deviations > kFurthestDeviations ? 0 : std::erfc(deviations / std::numbers::sqrt2) / 2;
}

}  // namespace pgstatsim::monitoring
