#include "models/engines/simulated/batch_means.h"

#include <gtest/gtest.h>

#include <boost/random/binomial_distribution.hpp>
#include <cmath>

#include "sim/random.h"

namespace pgstatsim {
namespace {

constexpr int kStatementsOfABatch = 4000;
constexpr double kHitNs = 100;
constexpr double kMissNs = 2000;

struct Trials {
  double bias_ns = 0;
  double true_error_ns = 0;
  double stated_error_ns = 0;
};

/// Batches of statements that miss by chance, with a little noise and a useless second control.
Trials estimate_often(int batches, double miss_chance) {
  constexpr int kTrials = 1000;
  sim::Random random(1, 0);
  const boost::random::binomial_distribution<int> draw_misses(kStatementsOfABatch, miss_chance);
  Trials trials;
  for (int trial = 0; trial < kTrials; ++trial) {
    BatchMeans means;
    for (int batch = 0; batch < batches; ++batch) {
      const double misses = draw_misses(random);
      means.add({.statements = kStatementsOfABatch,
                 .time_ns = (kStatementsOfABatch * kHitNs) + (misses * kMissNs) +
                            (10'000 * (random.uniform() - 0.5)),
                 .controls = {misses - (kStatementsOfABatch * miss_chance),
                              20 * (random.uniform() - 0.5)}});
    }
    const BatchMeans::Estimate estimate = means.estimate();
    const double error_ns = estimate.ns_per_statement - kHitNs - (miss_chance * kMissNs);
    trials.bias_ns += error_ns / kTrials;
    trials.true_error_ns += error_ns * error_ns / kTrials;
    trials.stated_error_ns += estimate.variance / kTrials;
  }
  trials.true_error_ns = std::sqrt(trials.true_error_ns);
  trials.stated_error_ns = std::sqrt(trials.stated_error_ns);
  return trials;
}

TEST(BatchMeans, IsUnbiasedAndStatesItsTrueError) {
  for (const int batches : {2, 6, 21, 50}) {
    for (const double miss_chance : {1e-5, 0.001, 0.1}) {
      const Trials trials = estimate_often(batches, miss_chance);
      EXPECT_NEAR(trials.bias_ns / trials.true_error_ns, 0, 0.12) << batches << " " << miss_chance;
      EXPECT_NEAR(trials.stated_error_ns / trials.true_error_ns, 1, 0.12)
          << batches << " " << miss_chance;
    }
  }
}

TEST(BatchMeans, TakesOutTheLuckOfTheMisses) {
  const double binomial_error_ns = kMissNs * std::sqrt(0.1 * 0.9 / (6 * kStatementsOfABatch));
  EXPECT_LT(estimate_often(6, 0.1).true_error_ns, binomial_error_ns / 5);
}

}  // namespace
}  // namespace pgstatsim
