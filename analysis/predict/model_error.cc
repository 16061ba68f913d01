#include "analysis/predict/model_error.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pgstatsim {

double model_error(double floor, double slope, double tps_ratio) {
  return std::hypot(floor, slope * (1 - std::min(tps_ratio, 1 / tps_ratio)));
}

ModelError estimate_model_error(const std::vector<Residual>& residuals) {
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
        deviance += std::pow(residual.error / spread, 2) + (2 * std::log(spread));
      }
      if (deviance >= least_deviance) continue;
      least_deviance = deviance;
      best = trial;
    }
  }
  return best;
}

}  // namespace pgstatsim
