#include "sim/histogram.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "sim/random.h"

namespace pgstatsim::sim {
namespace {

TEST(Histogram, QuantilesAreWithinABucketOfTheSortedRecords) {
  Random random(1, 0);
  Histogram histogram;
  std::vector<Duration> records(100'000);
  for (Duration& record : records) {
    record = from_ns(std::pow(10, 12 * random.uniform()));
    histogram.record(record);
  }
  std::ranges::sort(records);
  for (const std::size_t rank : {1, 5'000, 17'000, 50'000, 99'000, 99'900, 100'000}) {
    const double exact_ns = to_ns(records[rank - 1]);
    EXPECT_NEAR(histogram.quantile_ns(static_cast<double>(rank) / 100'000), exact_ns,
                std::max(1.0, exact_ns / 64));
  }
}

TEST(Histogram, HoldsTheShortestAndTheLongestDuration) {
  Histogram histogram;
  EXPECT_EQ(histogram.quantile_ns(0.5), 0);
  histogram.record(Duration::zero());
  histogram.record(Duration::max());
  EXPECT_EQ(histogram.quantile_ns(0), 0);
  EXPECT_DOUBLE_EQ(histogram.quantile_ns(1), to_ns(Duration::max()));
}

TEST(Histogram, MixesRunsByWeight) {
  Histogram mixed;
  mixed.record(Duration{1000});
  Histogram pauses;
  pauses.record(Duration{1'000'000});
  mixed.add(pauses, 0.01);
  EXPECT_NEAR(mixed.quantile_ns(0.989), 1000, 1000 / 64.0);
  EXPECT_NEAR(mixed.quantile_ns(0.991), 1e6, 1e6 / 64);
}

TEST(Histogram, ARunOfNoWeightChangesNothing) {
  Histogram pauses;
  pauses.record(Duration{1'000'000});
  Histogram mixed;
  mixed.add(pauses, 0);
  EXPECT_EQ(mixed.quantile_ns(0.5), 0);
}

}  // namespace
}  // namespace pgstatsim::sim
