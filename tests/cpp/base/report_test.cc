#include "base/report.h"

#include <gtest/gtest.h>

namespace pgstatsim {
namespace {

TEST(Report, ScalesAFigureByItsDeclarationAndNotByItsName) {
  const Figure fixed{.name = "reads_per_s", .unit = Unit::kPerSecond, .meaning = "By a timer."};
  const Figure scaled{.name = "daily_bytes",
                      .unit = Unit::kBytesPerDay,
                      .meaning = "By each statement.",
                      .scaling = Figure::Scaling::kWithThroughput};
  Report report;
  report[fixed] = report[scaled] = 10;
  report.scale_throughput(3);
  EXPECT_EQ(report.of(fixed), 10);
  EXPECT_EQ(report.of(scaled), 30);
}

}  // namespace
}  // namespace pgstatsim
