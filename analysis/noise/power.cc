#include "analysis/noise/power.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/roots.h"

namespace pgstatsim::noise {
namespace {

constexpr std::int64_t kMostRuns = 1'000'000;

/// Fewer cannot show an odd run for what it is.
constexpr std::int64_t kFewestRuns = 3;

/// Welch's degrees of freedom for n runs a side lie between n - 1 and twice that.
constexpr double kWelchShare = 1.6;

double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

/// The chance of a verdict, for a change and a margin in units of the true standard error.
/// The estimated error, and so the interval's width, varies too: it is averaged over its chi law.
double verdict_chance(double change, double margin, double degrees_of_freedom, double alpha) {
  constexpr int kSteps = 200;
  const double t = t_quantile(degrees_of_freedom, alpha / 2);
  const double reach = 6 / std::sqrt(2 * degrees_of_freedom);
  const auto within = [change](double bound) {
    return bound <= 0 ? 0 : normal_cdf(bound - change) - normal_cdf(-bound - change);
  };
  double undecided = 0;
  double weights = 0;
  for (int step = 0; step < kSteps; ++step) {
    const double ratio = std::lerp(std::max(0.0, 1 - reach), 1 + reach, (step + 0.5) / kSteps);
    const double weight = std::exp(((degrees_of_freedom - 1) * std::log(ratio)) -
                                   (degrees_of_freedom * ((ratio * ratio) - 1) / 2));
    // No verdict: the interval holds zero, and yet reaches beyond the margin.
    undecided += weight * std::max(0.0, within(t * ratio) - within(margin - (t * ratio)));
    weights += weight;
  }
  return 1 - (undecided / weights);
}

}  // namespace

double detectable_change(const Estimate& estimate, double alpha) {
  const auto excess = [&](double change) {
    return verdict_chance(change, 0, estimate.degrees_of_freedom, alpha) - kPower;
  };
  const double most = (3 * t_quantile(estimate.degrees_of_freedom, alpha / 2)) + 3;
  return estimate.standard_error * find_root(excess, 0, most, 1e-5);
}

std::optional<std::int64_t> runs_needed(const Estimate& estimate, double change, double margin,
                                        double alpha) {
  const auto is_enough = [&](std::int64_t runs) {
    const auto count = static_cast<double>(runs);
    const double error = estimate.run_sd * std::sqrt(2 / count);
    if (error == 0) return true;
    double degrees_of_freedom = (count - 1) * (estimate.is_paired ? 1 : kWelchShare);
    if (estimate.has_given_noise)
      degrees_of_freedom = std::max(degrees_of_freedom, estimate.degrees_of_freedom);
    return verdict_chance(change / error, margin / error, degrees_of_freedom, alpha) >= kPower;
  };
  if (!is_enough(kMostRuns)) return std::nullopt;
  std::int64_t too_few = estimate.has_given_noise ? 0 : kFewestRuns - 1;
  std::int64_t enough = kMostRuns;
  while (enough - too_few > 1) {
    const std::int64_t middle = std::min((2 * too_few) + 1, (too_few + enough) / 2);
    (is_enough(middle) ? enough : too_few) = middle;
  }
  return enough;
}

}  // namespace pgstatsim::noise
