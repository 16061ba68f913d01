#include <array>
#include <utility>

#include "tests/cpp/models/features/both_models.h"

namespace pgstatsim {
namespace {

PGSTATSIM_TEST_BOTH_MODELS(OwnFeature);

/// How often each value of custom_fires comes up in one transaction of tpcb-like.
constexpr std::array kOccasionsInTpcb{std::pair{"transaction", 1}, std::pair{"statement", 7},
                                      std::pair{"socket", 14}};

TEST_P(OwnFeature, FiresAsOftenAsItIsTold) {
  for (const auto& [fires, times] : kOccasionsInTpcb) {
    const Prediction prediction = alone({{"workload", "tpcb-like"},
                                         {"custom_fires", fires},
                                         {"custom_ratio", "0.5"},
                                         {"custom_cpu_ns", "2000"}});
    EXPECT_NEAR(prediction.time_us.at("custom") / times, 1, 0.05) << fires;
  }
}

TEST_P(OwnFeature, ItsFileGrowsByEachFiringsBytes) {
  for (const auto& [fires, times] : kOccasionsInTpcb) {
    const auto figures = alone({{"workload", "tpcb-like"},
                                {"custom_fires", fires},
                                {"custom_ratio", "0.5"},
                                {"custom_write_bytes", "200"}})
                             .figures;
    EXPECT_NEAR(figures.at("custom_written_bytes_per_s") / figures.at("tps"), 100 * times, 1e-6);
  }
}

TEST_P(OwnFeature, APipelineUsesTheSocketOnceEachWay) {
  const auto figures =
      alone({{"pipeline", "10"}, {"custom_fires", "socket"}, {"custom_write_bytes", "100"}})
          .figures;
  EXPECT_NEAR(figures.at("custom_written_bytes_per_s") / figures.at("tps"), 2 * 100 / 10.0, 1e-6);
}

TEST_P(OwnFeature, WaitsForItsLockAreNotBlamedOnNewQueries) {
  const Prediction prediction = answer({{"distinct_ratio", "0.01"},
                                        {"custom_fires", "statement"},
                                        {"custom_lock", "exclusive"},
                                        {"custom_hold_ns", "20000"}});
  EXPECT_EQ(prediction.waits.at(0).resource, "custom_lwlock");
  EXPECT_THAT(prediction.bottleneck, testing::EndsWith("the LWLock of your own feature."));
}

TEST_P(OwnFeature, WritesAndSendsForEachFiring) {
  const auto figures = alone({{"custom_fires", "statement"},
                              {"custom_write_bytes", "300"},
                              {"custom_send_bytes", "100"},
                              {"baseline_tps", "5000"}})
                           .figures;
  EXPECT_NEAR(figures.at("custom_written_bytes_per_s") / figures.at("tps"), 300, 1);
  EXPECT_NEAR(figures.at("custom_messages_per_s") / figures.at("tps"), 1, 0.01);
}

}  // namespace
}  // namespace pgstatsim
