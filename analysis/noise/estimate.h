#pragma once

#include <optional>
#include <span>
#include <vector>

namespace pgstatsim::noise {

/// The chance of a false alarm that is accepted.
inline constexpr double kAlpha = 0.05;

/// The runs of a base and a candidate in one configuration. Every value is above zero.
struct Samples {
  std::vector<double> base;
  std::vector<double> candidate;
  bool lower_is_better = false;
  bool is_paired = false;  ///< The sides are then equally long.

  /// Stretches within the first run of each side, if known.
  std::vector<double> base_stretches = {};
  std::vector<double> candidate_stretches = {};
};

/// How much the logarithm of one run's result scatters.
struct RunNoise {
  double sd = 0;
  double degrees_of_freedom = 0;
};

/// A change of log speed. Noise multiplies, so all statistics work on logarithms.
struct Estimate {
  double log_change = 0;
  double standard_error = 0;
  double degrees_of_freedom = 0;
  double run_sd = 0;  ///< For pairs, the sd of a difference over the root of 2.
  bool is_paired = false;
  bool has_given_noise = false;

  double half_width(double alpha) const;
  double p_value() const;
};

std::vector<double> log_speeds(std::span<const double> values, bool lower_is_better);
double log_speed_change(const Samples& samples);

/// Student's t for pairs. Otherwise the wider of Welch's interval and the pooled one: Welch's is
/// too narrow when one side has few runs, and equal sizes always give Welch's. `given` noise is
/// used unless the runs scatter more. Nothing if neither tells the noise.
std::optional<Estimate> estimate(const Samples& samples, const std::optional<RunNoise>& given);

/// The least that single runs can scatter, from their stretches. Whatever shifts a whole run, such
/// as memory layout or a neighbour, does not show there.
std::optional<double> least_run_sd(const Samples& samples);

/// From sets of runs that should each be alike. Nothing if no set has two.
std::optional<RunNoise> noise_of_controls(const std::vector<std::vector<double>>& controls);

/// Makes each configuration one pair: of its sides' geometric means.
Samples pool(const std::vector<Samples>& configurations);

double mean(std::span<const double> values);
double sum_of_squares(std::span<const double> values);  ///< About the mean.
double t_quantile(double degrees_of_freedom, double upper_tail);

}  // namespace pgstatsim::noise
