#include "tests/cpp/models/features/both_models.h"

namespace pgstatsim {
namespace {

PGSTATSIM_TEST_BOTH_MODELS(TrackFunctions);

double calls_per_transaction(const Prediction& prediction) {
  return prediction.figures.at("tracked_function_calls_per_s") / prediction.figures.at("tps");
}

TEST_P(TrackFunctions, ACallTakesALookupAndTwoClockReads) {
  const Prediction tracked = alone({{"preload", "off"},
                                    {"track_functions", "pl"},
                                    {"function_calls", "100"},
                                    {"clock_read_ns", "500"}},
                                   cost("track_call_ns", 40));
  EXPECT_NEAR(tracked.time_us.at("function_stats"), 4, 0.05);
  EXPECT_NEAR(tracked.time_us.at("clocks"), 100, 1);
  EXPECT_TRUE(tracked.waits.empty());
}

TEST_P(TrackFunctions, PlLeavesOutSqlAndC) {
  const auto tracked = [](const char* setting) {
    return alone(
        {{"track_functions", setting}, {"function_calls", "10"}, {"pl_call_ratio", "0.25"}});
  };
  EXPECT_NEAR(calls_per_transaction(tracked("pl")), 2.5, 0.02);
  EXPECT_NEAR(calls_per_transaction(tracked("all")), 10, 0.1);
  EXPECT_FALSE(tracked("none").figures.contains("tracked_function_calls_per_s"));
}

TEST_P(TrackFunctions, BeginAndCommitCallNothing) {
  const Prediction tracked =
      alone({{"workload", "tpcb-like"}, {"track_functions", "pl"}, {"function_calls", "3"}});
  EXPECT_NEAR(calls_per_transaction(tracked), 5 * 3, 0.15);
}

TEST_P(TrackFunctions, TheBaseMakesTheCallsToo) {
  // A million calls outweigh all else, so the loss is that of one call: 100 ns on top of 300.
  const Prediction tracked =
      alone({{"track_functions", "pl"}, {"function_calls", "1000000"}, {"clock_read_ns", "30"}},
            cost("track_call_ns", 40) + "," + cost("pl_call_ns", 300));
  EXPECT_NEAR(tracked.figures.at("loss_pct"), 25, 0.1);
  EXPECT_NEAR(tracked.time_us.at("own_work"), 300'000, 1000);
}

TEST_P(TrackFunctions, AnAnchorLeavesTheCallsTheirTime) {
  const Prediction tracked = alone({{"preload", "off"},
                                    {"track_functions", "pl"},
                                    {"function_calls", "10000"},
                                    {"clock_read_ns", "30"},
                                    {"observed_tps", "200"}},
                                   cost("track_call_ns", 40) + "," + cost("pl_call_ns", 380));
  EXPECT_NEAR(tracked.figures.at("baseline_tps"), 250, 2);
  EXPECT_NEAR(tracked.figures.at("tracked_function_calls_per_s"), 2e6, 2e4);
  EXPECT_THAT(tracked.warnings, testing::IsEmpty());
}

TEST_P(TrackFunctions, NeedsTheNumberOfCalls) {
  expect_refusal({{"track_functions", "all"}}, "function_calls");
}

}  // namespace
}  // namespace pgstatsim
