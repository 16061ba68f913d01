#include "analysis/noise/estimate.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

namespace pgstatsim::noise {
namespace {

/// Long doubles would double the build time for digits that nobody reads.
using StudentsT = boost::math::students_t_distribution<
    double, boost::math::policies::policy<boost::math::policies::promote_double<false>>>;

double size_of(std::span<const double> values) { return static_cast<double>(values.size()); }

Estimate wider(const Estimate& first, const Estimate& second) {
  return second.half_width(kAlpha) > first.half_width(kAlpha) ? second : first;
}

std::optional<Estimate> from_pairs(const std::vector<double>& base, std::vector<double> changes) {
  const double count = size_of(base);
  if (count < 2) return std::nullopt;
  std::ranges::transform(changes, base, changes.begin(), std::minus{});
  const double sd = std::sqrt(sum_of_squares(changes) / (count - 1));
  return Estimate{.standard_error = sd / std::sqrt(count),
                  .degrees_of_freedom = count - 1,
                  .run_sd = sd / std::numbers::sqrt2,
                  .is_paired = true};
}

std::optional<Estimate> from_sides(const std::vector<double>& base,
                                   const std::vector<double>& candidate) {
  const double first = size_of(base);
  const double second = size_of(candidate);
  if (first + second < 3) return std::nullopt;
  const double sd =
      std::sqrt((sum_of_squares(base) + sum_of_squares(candidate)) / (first + second - 2));
  const Estimate pooled{.standard_error = sd * std::sqrt((1 / first) + (1 / second)),
                        .degrees_of_freedom = first + second - 2,
                        .run_sd = sd};
  if (std::min(first, second) < 2 || sd == 0) return pooled;

  const double of_base = sum_of_squares(base) / (first * (first - 1));
  const double of_candidate = sum_of_squares(candidate) / (second * (second - 1));
  const double base_share = of_base / (of_base + of_candidate);
  const Estimate welch{.standard_error = std::sqrt(of_base + of_candidate),
                       .degrees_of_freedom = 1 / ((std::pow(base_share, 2) / (first - 1)) +
                                                  (std::pow(1 - base_share, 2) / (second - 1))),
                       .run_sd = sd};
  return wider(welch, pooled);
}

}  // namespace

double mean(std::span<const double> values) {
  // Summing distances from the first keeps the mean of identical values exact.
  const double first = values.front();
  return first +
         (std::accumulate(values.begin(), values.end(), 0.0,
                          [first](double sum, double value) { return sum + (value - first); }) /
          size_of(values));
}

double sum_of_squares(std::span<const double> values) {
  const double centre = mean(values);
  double sum = 0;
  for (const double value : values) sum += (value - centre) * (value - centre);
  return sum;
}

double t_quantile(double degrees_of_freedom, double upper_tail) {
  return quantile(complement(StudentsT(degrees_of_freedom), upper_tail));
}

double Estimate::half_width(double alpha) const {
  return standard_error * t_quantile(degrees_of_freedom, alpha / 2);
}

double Estimate::p_value() const {
  if (standard_error == 0) return log_change == 0 ? 1 : 0;
  return 2 * cdf(complement(StudentsT(degrees_of_freedom), std::abs(log_change) / standard_error));
}

std::vector<double> log_speeds(std::span<const double> values, bool lower_is_better) {
  std::vector<double> logs;
  for (const double value : values)
    logs.push_back(lower_is_better ? -std::log(value) : std::log(value));
  return logs;
}

double log_speed_change(const Samples& samples) {
  return mean(log_speeds(samples.candidate, samples.lower_is_better)) -
         mean(log_speeds(samples.base, samples.lower_is_better));
}

std::optional<Estimate> estimate(const Samples& samples, const std::optional<RunNoise>& given) {
  const std::vector<double> base = log_speeds(samples.base, samples.lower_is_better);
  const std::vector<double> candidate = log_speeds(samples.candidate, samples.lower_is_better);
  std::optional<Estimate> result =
      samples.is_paired ? from_pairs(base, candidate) : from_sides(base, candidate);
  if (given && (!result || result->run_sd < given->sd)) {
    result = {
        .standard_error = given->sd * std::sqrt((1 / size_of(base)) + (1 / size_of(candidate))),
        .degrees_of_freedom = given->degrees_of_freedom,
        .run_sd = given->sd,
        .has_given_noise = true};
  }
  if (result) result->log_change = log_speed_change(samples);
  return result;
}

std::optional<double> least_run_sd(const Samples& samples) {
  std::vector<double> variances;
  for (const std::vector<double>* stretches :
       {&samples.base_stretches, &samples.candidate_stretches}) {
    const double count = size_of(*stretches);
    if (count < 3) continue;
    // A stretch may well have done nothing, so this takes no logarithm.
    const double centre = mean(*stretches);
    if (centre > 0)
      variances.push_back(sum_of_squares(*stretches) / (count * (count - 1) * centre * centre));
  }
  return variances.empty() ? std::nullopt : std::optional(std::sqrt(mean(variances)));
}

std::optional<RunNoise> noise_of_controls(const std::vector<std::vector<double>>& controls) {
  double squares = 0;
  double degrees_of_freedom = 0;
  for (const std::vector<double>& alike : controls) {
    if (alike.size() < 2) continue;
    squares += sum_of_squares(log_speeds(alike, false));
    degrees_of_freedom += size_of(alike) - 1;
  }
  if (degrees_of_freedom == 0) return std::nullopt;
  return RunNoise{.sd = std::sqrt(squares / degrees_of_freedom),
                  .degrees_of_freedom = degrees_of_freedom};
}

Samples pool(const std::vector<Samples>& configurations) {
  Samples pooled{.base = {}, .candidate = {}, .is_paired = true};
  for (const Samples& one : configurations) {
    pooled.base.push_back(std::exp(mean(log_speeds(one.base, one.lower_is_better))));
    pooled.candidate.push_back(std::exp(mean(log_speeds(one.candidate, one.lower_is_better))));
  }
  return pooled;
}

}  // namespace pgstatsim::noise
