#include "sim/alias_table.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

namespace pgstatsim::sim {
namespace {

TEST(AliasTable, DrawsInProportionToAnyWeights) {
  constexpr double kDraws = 200'000;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed, 0);
    std::vector<double> weights{1};
    while (weights.size() <= seed) {
      weights.push_back(random.chance(0.2) ? 0 : std::pow(1000, random.uniform()));
    }
    const AliasTable table(weights);
    std::vector<double> counts(weights.size());
    for (int draw = 0; draw < kDraws; ++draw) ++counts[table.draw(random)];
    const double total = std::reduce(weights.begin(), weights.end());
    for (std::size_t index = 0; index < weights.size(); ++index) {
      const double expected = kDraws * weights[index] / total;
      EXPECT_NEAR(counts[index], expected, 4.5 * std::sqrt(expected)) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace pgstatsim::sim
