#include "analysis/predict/model_error.h"

#include <gtest/gtest.h>

#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>

#include "sim/random.h"

namespace pgstatsim {
namespace {

TEST(ModelError, IsWhatTheNoiseDoesNotExplain) {
  sim::Random random(1, 0);
  std::vector<Residual> residuals;
  for (int row = 0; row < 1500; ++row) {
    const double loss = random.uniform() * random.uniform();
    const double normal =
        std::sqrt(2 * random.exponential(1)) * std::cos(2 * std::numbers::pi * random.uniform());
    residuals.push_back({.error = normal * std::hypot(0.02, 0.15 * loss, 0.01),
                         .noise = 0.01,
                         .tps_ratio = 1 - loss});
  }
  EXPECT_NEAR(estimate_model_error(residuals).floor, 0.02, 0.003);
  EXPECT_NEAR(estimate_model_error(residuals).slope, 0.15, 0.02);
}

TEST(ModelError, WithOutliersItsIntervalStillHoldsNineInTen) {
  const boost::math::students_t errors(4);
  std::vector<Residual> residuals;
  residuals.reserve(500);
  for (int row = 0; row < 500; ++row)
    residuals.push_back({.error = 0.05 * quantile(errors, (row + 0.5) / 500)});
  EXPECT_NEAR(1.6449 * estimate_model_error(residuals, true).floor, 0.05 * quantile(errors, 0.95),
              0.006);
}

}  // namespace
}  // namespace pgstatsim
