#pragma once

#include <vector>

namespace pgstatsim {

/// A 90% interval reaches so many standard deviations to each side.
inline constexpr double kNormalQuantile95 = 1.6449;

/// The standard deviation of the model's own error in log TPS, for a server that keeps
/// `tps_ratio` of its base's throughput.
double model_error(double floor, double slope, double tps_ratio);

/// A cross-validated row, in logarithms of throughput.
struct Residual {
  double error = 0;
  double noise = 0;      ///< Of the measurement and the fitted costs together.
  double tps_ratio = 1;  ///< Predicted, against the base.
};

struct ModelError {
  double floor = 0;
  double slope = 0;
};

/// The most likely size of the model's own error, once the noise is set aside.
///
/// With `has_outliers`, errors follow Student's t with four degrees of freedom, so that a few far
/// misses do not widen every interval. The result is the normal error with the same 90% interval.
ModelError estimate_model_error(const std::vector<Residual>& residuals, bool has_outliers = false);

}  // namespace pgstatsim
