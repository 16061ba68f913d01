#include "analysis/predict/model_error.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pgstatsim {
namespace {

double deviance_of(double normal_errors, bool has_outliers) {
  constexpr double kDegrees = 4;
  constexpr double kRatioOf95thPercentiles = 2.1318 / kNormalQuantile95;
  if (!has_outliers) return std::pow(normal_errors, 2);
  return (kDegrees + 1) *
         std::log1p(std::pow(kRatioOf95thPercentiles * normal_errors, 2) / kDegrees);
}

}  // namespace

double model_error(double floor, double slope, double tps_ratio) {
  return std::hypot(floor, slope * (1 - std::min(tps_ratio, 1 / tps_ratio)));
}

ModelError estimate_model_error(const std::vector<Residual>& residuals, bool has_outliers) {
  // No data can show that the error is below these.
  constexpr ModelError kLeast{.floor = 0.004, .slope = 0.02};
  constexpr double kGridRatio = 1.1;
  constexpr int kGridSteps = 45;
  ModelError best = kLeast;
  double least_deviance = std::numeric_limits<double>::infinity();
  for (int floor_step = 0; floor_step < kGridSteps; ++floor_step) {
    for (int slope_step = 0; slope_step < kGridSteps; ++slope_step) {
      const ModelError trial{.floor = kLeast.floor * std::pow(kGridRatio, floor_step),
                             .slope = kLeast.slope * std::pow(kGridRatio, slope_step)};
      double deviance = 0;
      for (const Residual& residual : residuals) {
        const double spread =
            std::hypot(model_error(trial.floor, trial.slope, residual.tps_ratio), residual.noise);
        deviance += deviance_of(residual.error / spread, has_outliers) + (2 * std::log(spread));
      }
      if (deviance >= least_deviance) continue;
      least_deviance = deviance;
      best = trial;
    }
  }
  return best;
}

}  // namespace pgstatsim
