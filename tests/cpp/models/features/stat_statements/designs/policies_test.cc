#include "tests/cpp/models/features/both_models.h"

namespace pgstatsim {
namespace {

PGSTATSIM_TEST_BOTH_MODELS(Designs);

TEST_P(Designs, AHotEntryIsWaitedForAtItsOwnGuard) {
  for (const auto& [design, guard] : {std::pair{"stock", "entry_spinlock"},
                                      {"entry_lwlock", "entry_lwlock"},
                                      {"atomics", "entry_atomics"}}) {
    const Prediction prediction = answer({{"machine", "c7i.48xlarge"},
                                          {"clients", "192"},
                                          {"workload", "select-only"},
                                          {"protocol", "prepared"},
                                          {"design", design}});
    EXPECT_GT(waits_us(prediction, guard), 0) << design;
    EXPECT_EQ(waits_us(prediction, "entry_spinlock") > 0, design == std::string("stock")) << design;
    EXPECT_THAT(prediction.bottleneck, testing::Not(testing::HasSubstr("new queries"))) << design;
  }
}

TEST_P(Designs, OneThatSkipsLosesCallsInPlaceOfWaiting) {
  const Parameters stock{{"machine", "c7i.16xlarge"}, {"distinct_ratio", "0.2"}};
  Parameters skipping = stock;
  skipping["design"] = "skip_when_busy";
  const Prediction skipped = answer(skipping);
  const Prediction waited = answer(stock);
  EXPECT_THAT(waited.bottleneck, testing::HasSubstr("new queries"));
  EXPECT_EQ(waited.figures.at("lost_calls_pct"), 0);
  EXPECT_GT(skipped.figures.at("lost_calls_pct"), 10);
  // Only a compaction that the simulator stages waits for the lock.
  EXPECT_LT(skipped.time_us.at("lwlock_waits"), 1e-6 * waited.time_us.at("lwlock_waits"));
}

}  // namespace
}  // namespace pgstatsim
