#include "sim/random.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace pgstatsim::sim {
namespace {

TEST(Random, ExponentialDrawsFillEquallyLikelyBinsAndTheTail) {
  constexpr int kDraws = 2'000'000;
  constexpr int kBins = 1000;
  constexpr double kFarInTheTail = 9;
  Random random(1, 0);
  std::vector<double> counts(kBins);
  double in_tail = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    const double x = random.exponential(3) / 3;
    ++counts.at(static_cast<std::size_t>(-std::expm1(-x) * kBins));
    in_tail += static_cast<double>(x > kFarInTheTail);
  }
  const double expected = static_cast<double>(kDraws) / kBins;
  double chi_squared = 0;
  for (const double count : counts) chi_squared += std::pow(count - expected, 2) / expected;
  EXPECT_NEAR(chi_squared, kBins - 1, 4 * std::sqrt(2 * kBins));
  const double expected_in_tail = kDraws * std::exp(-kFarInTheTail);
  EXPECT_NEAR(in_tail, expected_in_tail, 4 * std::sqrt(expected_in_tail));
}

}  // namespace
}  // namespace pgstatsim::sim
