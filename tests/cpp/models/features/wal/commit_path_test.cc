#include "tests/cpp/models/features/both_models.h"

namespace pgstatsim {
namespace {

PGSTATSIM_TEST_BOTH_MODELS(Commits);

TEST_P(Commits, AFlushIsOwnWorkOnBothServers) {
  const Prediction prediction = alone(
      {{"workload", "tpcb-like"}, {"fsync", "on"}, {"wal_flush_ms", "50"}, {"preload", "off"}});
  EXPECT_NEAR(waits_us(prediction, "wal_flush"), 50'000, 200);
  EXPECT_NEAR(prediction.figures.at("baseline_tps"), 20, 0.4);
  EXPECT_EQ(prediction.figures.at("loss_pct"), 0);
}

/// The one branch stays locked through its commit's flush, so no commits share one.
TEST_P(Commits, OneBranchAllowsOneCommitForEachFlush) {
  const Prediction prediction =
      answer({{"workload", "tpcb-like"}, {"scale", "1"}, {"fsync", "on"}, {"wal_flush_ms", "10"}});
  EXPECT_EQ(prediction.waits.at(0).resource, "row_lock");
  EXPECT_LT(prediction.figures.at("tps"), 100.5);
}

}  // namespace
}  // namespace pgstatsim
