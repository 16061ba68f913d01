#include "analysis/fit/rivals.h"

#include <gtest/gtest.h>

#include <cmath>

namespace pgstatsim {
namespace {

TEST(Rivals, ReproduceDataThatFollowTheirLaw) {
  std::vector<RivalRow> constant;
  std::vector<RivalRow> law;
  for (int fold = 0; fold < 6; ++fold) {
    const double vcpus = std::pow(2, fold);
    const double baseline = 1000 * vcpus / (1 + fold);
    constant.push_back({baseline, vcpus / ((vcpus / baseline) + 2e-4), vcpus, fold});
    law.push_back({baseline,
                   baseline / (1.02 + (0.01 * (vcpus - 1)) + (0.001 * vcpus * (vcpus - 1))), vcpus,
                   fold});
  }
  for (std::size_t row = 0; row < law.size(); ++row) {
    EXPECT_NEAR(predict_by_constant_cost(constant)[row] / constant[row].tps, 1, 1e-9);
    EXPECT_NEAR(predict_by_scalability_law(law)[row] / law[row].tps, 1, 1e-6);
  }
}

}  // namespace
}  // namespace pgstatsim
