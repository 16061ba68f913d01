#include "tests/cpp/models/features/both_models.h"

namespace pgstatsim {
namespace {

PGSTATSIM_TEST_BOTH_MODELS(IoTiming);
PGSTATSIM_TEST_BOTH_MODELS(AutoExplain);

TEST_P(IoTiming, EachCallOfAFileReadsTheClockTwice) {
  const Prediction reads =
      alone({{"track_io_timing", "on"}, {"blocks_read", "50"}, {"clock_read_ns", "1000"}});
  EXPECT_NEAR(reads.time_us.at("io_timing"), 100, 1);
  const Prediction commits =
      alone({{"track_wal_io_timing", "on"}, {"workload", "tpcb-like"}, {"clock_read_ns", "1000"}});
  EXPECT_NEAR(commits.time_us.at("io_timing"), 4, 0.05);
}

TEST_P(IoTiming, UnknownReadsAreNoAllClear) {
  const Prediction unknown =
      alone({{"preload", "off"}, {"track_io_timing", "on"}, {"clock_read_ns", "1000"}});
  EXPECT_GT(unknown.figures.at("loss_pct_high"), 5);
  EXPECT_THAT(unknown.warnings, testing::Contains(testing::HasSubstr("blocks_read")));
}

TEST_P(AutoExplain, EverySampledRowReadsTheClockTwiceThoughNothingIsLogged) {
  const auto nodes_us = [](const char* clock_ns, const char* rate, const char* timing) {
    const Prediction explained = alone({{"auto_explain_log_min_duration", "1min"},
                                        {"auto_explain.log_analyze", "on"},
                                        {"auto_explain_log_timing", timing},
                                        {"auto_explain_sample_rate", rate},
                                        {"aggregated_rows", "1000"},
                                        {"clock_read_ns", clock_ns}});
    EXPECT_EQ(explained.figures.at("log_bytes_per_day"), 0);
    return explained.time_us.at("plan_nodes");
  };
  // Three nodes return a thousand rows and three more, and each is called once more.
  EXPECT_NEAR(nodes_us("1000", "1", "on") - nodes_us("0", "1", "on"), 2 * 1006, 10);
  EXPECT_NEAR(nodes_us("1000", "0.1", "on") - nodes_us("0", "0.1", "on"), 0.2 * 1006, 1);
  EXPECT_NEAR(nodes_us("1000", "1", "off"), nodes_us("0", "1", "off"), 0.1);
}

TEST_P(AutoExplain, SharesItsTimerWithTheModule) {
  const auto hooks_us = [](const char* preload) {
    return alone({{"auto_explain_log_min_duration", "1s"},
                  {"preload", preload},
                  {"clock_read_ns", "1000"}},
                 cost("statement_timer_ns", 0))
        .time_us.at("explain_hooks");
  };
  EXPECT_NEAR(hooks_us("off") - hooks_us("on"), 4, 0.05);
}

TEST_P(AutoExplain, SaysThatItNeedsAThreshold) {
  const Prediction idle = alone({{"auto_explain_log_analyze", "on"}});
  EXPECT_EQ(idle.time_us.at("plan_nodes"), 0);
  EXPECT_THAT(idle.warnings,
              testing::Contains(testing::HasSubstr("auto_explain_log_min_duration")));
}

}  // namespace
}  // namespace pgstatsim
