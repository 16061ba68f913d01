#include "tests/cpp/models/features/both_models.h"

namespace pgstatsim {
namespace {

PGSTATSIM_TEST_BOTH_MODELS(Extensions);

BillLine line_of(const Prediction& prediction, std::string_view feature) {
  const auto found = std::ranges::find(prediction.bill, feature, &BillLine::feature);
  EXPECT_NE(found, prediction.bill.end()) << feature;
  return found == prediction.bill.end() ? BillLine{} : *found;
}

TEST_P(Extensions, KcacheMakesTwoSystemCallsForEachStep) {
  const auto kcache_us = [](const char* planning, double call_ns) {
    return alone({{"pg_stat_kcache_track_planning", planning}}, cost("system_call_ns", call_ns))
        .time_us.at("pg_stat_kcache");
  };
  EXPECT_NEAR(kcache_us("off", 1000) - kcache_us("off", 0), 2, 0.02);
  EXPECT_NEAR(kcache_us("on", 1000) - kcache_us("on", 0), 4, 0.04);
}

TEST_P(Extensions, KcacheEvictsAsOftenAsTheModule) {
  const Prediction churn =
      alone({{"pg_stat_kcache", "on"}, {"distinct_ratio", "0.5"}, {"max", "2000"}});
  EXPECT_NEAR(line_of(churn, "pg_stat_kcache").pauses_per_s / churn.figures.at("deallocs_per_s"), 1,
              0.05);
}

TEST_P(Extensions, KcacheIsLeftOutWithoutTheModule) {
  const Prediction bare = alone({{"pg_stat_kcache", "on"}, {"preload", "off"}});
  EXPECT_TRUE(bare.bill.empty());
  EXPECT_THAT(bare.warnings, testing::Contains(testing::HasSubstr("without pg_stat_statements")));
}

TEST_P(Extensions, QualstatsEvictsForEveryFiftyConstantsThatItSamples) {
  const auto passes_each = [](const char* protocol) {
    const Prediction sampled = alone({{"pg_qualstats", "on"},
                                      {"max_connections", "10"},
                                      {"shapes", "10"},
                                      {"protocol", protocol}});
    return line_of(sampled, "pg_qualstats").pauses_per_s / sampled.figures.at("tps");
  };
  EXPECT_NEAR(passes_each("simple"), 0.1 / 50, 1e-5);
  EXPECT_EQ(passes_each("prepared"), 0);
}

TEST_P(Extensions, TheSamplerVisitsEverySlotEachPeriod) {
  const Prediction sampled =
      alone({{"pg_wait_sampling", "on"}, {"preload", "off"}, {"max_connections", "970"}},
            cost("sample_slot_ns", 1000) + "," + cost("sample_start_ns", 0) + "," +
                cost("sample_process_ns", 0) + "," + cost("extension_hooks_ns", 0));
  // A thousand slots take 1 ms, and then it sleeps for 10 ms.
  EXPECT_NEAR(sampled.figures.at("loss_pct"), 100.0 / 11, 0.1);
}

TEST_P(Extensions, MonitorNeedsQueryIdsAndSaysThatItIsUnchecked) {
  const Prediction monitored = alone({{"pg_stat_monitor", "on"}, {"preload", "off"}});
  EXPECT_GT(line_of(monitored, "compute_query_id").loss_points, 0);
  EXPECT_DOUBLE_EQ(line_of(monitored, "pg_stat_monitor").pauses_per_s, 1.0 / 60);
  EXPECT_THAT(monitored.warnings, testing::Contains(testing::HasSubstr("not been checked")));
}

}  // namespace
}  // namespace pgstatsim
