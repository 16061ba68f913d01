#include "tests/cpp/models/features/both_models.h"

namespace pgstatsim {
namespace {

PGSTATSIM_TEST_BOTH_MODELS(QueryIds);

TEST_P(QueryIds, AreComputedForEachParseWhenTheVersionDoesSo) {
  const auto jumbling_us = [](const Parameters& parameters) {
    return alone(parameters, cost("jumble_ns", 2000)).time_us.at("jumbling");
  };
  EXPECT_NEAR(jumbling_us({}), 2, 0.01);
  EXPECT_NEAR(jumbling_us({{"preload", "off"}, {"compute_query_id", "on"}}), 2, 0.01);
  EXPECT_NEAR(jumbling_us({{"track", "none"}, {"pg_version", "14"}}), 2, 0.01);
  EXPECT_EQ(jumbling_us({{"track", "none"}, {"pg_version", "13"}}), 0);
  EXPECT_EQ(jumbling_us({{"protocol", "prepared"}}), 0);
  EXPECT_EQ(jumbling_us({{"preload", "off"}}), 0);
}

TEST_P(QueryIds, HaveNoSettingBeforeVersion14) {
  expect_refusal({{"compute_query_id", "on"}, {"pg_version", "13"}}, "14 or later");
}

}  // namespace
}  // namespace pgstatsim
