#include "analysis/predict/shares.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "analysis/inputs/declarations.h"
#include "analysis/predict/figures.h"

namespace pgstatsim {
namespace {

TEST(ObservedShares, OnlyOneFarAboveItsFigureIsWarnedOf) {
  Report report;
  report[figures::kWaitLwLockPct] = 50;
  check_observed_shares(
      scenario_of({{"observed_lwlock_pct", "55"}, {"observed_spin_delay_pct", "40"}}), report);
  ASSERT_THAT(report.warnings, testing::ElementsAre(testing::HasSubstr("observed_spin_delay_pct")));
  EXPECT_TRUE(warns_of_observed_share(report.warnings.front()));
  EXPECT_FALSE(warns_of_observed_share("to decide, give observed_spin_delay_pct"));
}

}  // namespace
}  // namespace pgstatsim
