#include "analysis/inference/bursts.h"

#include <gtest/gtest.h>

#include <cmath>

#include "sim/random.h"

namespace pgstatsim::inference {
namespace {

ViewExport rows_with_calls(std::initializer_list<std::pair<double, std::size_t>> counts) {
  ViewExport rows;
  for (const auto& [calls, count] : counts) rows.insert(rows.end(), count, {.calls = calls});
  return rows;
}

TEST(Bursts, CountsThatEndAtACliffAreBursts) {
  ViewExport rows = rows_with_calls({{3, 400}, {9000, 20}});
  EXPECT_EQ(take_bursts(rows).size(), 400U);
  EXPECT_EQ(rows.size(), 20U);
}

TEST(Bursts, PoissonCountsAreNot) {
  sim::Random random(1, 0);
  for (const double mean_calls : {0.3, 1.0, 3.0, 10.0}) {
    ViewExport rows;
    for (int key = 0; key < 3000; ++key) {
      double calls = 0;
      double time = random.exponential(1);
      while (time < mean_calls) {
        time += random.exponential(1);
        ++calls;
      }
      if (calls > 0) rows.push_back({.calls = calls});
    }
    EXPECT_TRUE(take_bursts(rows).empty()) << mean_calls;
  }
}

TEST(Bursts, OnlyTheFirstCallOfEachIsEndless) {
  const Stay stay{.one_off = 20, .since_pass = 0.5, .shortest = 0.5, .window = 1000};
  const ViewExport entries = entries_for_bursts(rows_with_calls({{4, 100}}), stay);
  ASSERT_EQ(entries.size(), 2U);
  EXPECT_TRUE(entries[0].is_endless());
  EXPECT_NEAR(entries[0].keys * entries[0].calls / top_level_calls(entries), 0.25, 1e-9);
}

/// One to four calls are equally common, and a pass has just taken all those with one or two.
TEST(Bursts, ShortOnesThatNoRowShowsAreStillCounted) {
  const Stay stay{.one_off = -48, .since_pass = 0, .shortest = 0.5, .window = 1000};
  const auto rows_of = [&](double calls) { return std::lround(6 * stay.of(calls)); };
  const ViewExport entries =
      entries_for_bursts(rows_with_calls({{3, rows_of(3)}, {4, rows_of(4)}}), stay);
  EXPECT_NEAR(top_level_calls(entries) / (entries[0].keys * entries[0].calls), 2.5, 0.05);
}

}  // namespace
}  // namespace pgstatsim::inference
