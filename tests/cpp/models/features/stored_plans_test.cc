#include "tests/cpp/models/features/both_models.h"

namespace pgstatsim {
namespace {

PGSTATSIM_TEST_BOTH_MODELS(StoredPlan);

TEST_P(StoredPlan, EachCaptureProducesItsTextAndAppendsIt) {
  const Prediction prediction =
      alone({{"stored_plans", "1"}, {"plan_bytes", "2000"}, {"plan_capture_ratio", "0.5"}},
            cost("explain_ns_per_byte", 10, "ns/byte"));
  EXPECT_NEAR(prediction.time_us.at("plans"), 0.5 * 20, 0.2);
  EXPECT_NEAR(prediction.figures.at("text_file_growth_bytes_per_s") / prediction.figures.at("tps"),
              0.5 * 2000, 25);
}

TEST_P(StoredPlan, WritersQueueAtTheModulesOwnFile) {
  const Parameters plain{{"machine", "c7i.8xlarge"}, {"distinct_ratio", "0.05"}};
  Parameters with_plans = plain;
  with_plans.insert({{"stored_plans", "1"}, {"plan_bytes", "200"}, {"plan_capture_ratio", "0.3"}});
  EXPECT_GT(waits_us(answer(with_plans), "text_file"), 5 * waits_us(answer(plain), "text_file"));
}

TEST_P(StoredPlan, NeedsTheTextFile) {
  expect_refusal({{"stored_plans", "1"}, {"preload", "off"}}, "needs the module loaded");
  expect_refusal({{"stored_plans", "1"}, {"text_storage", "inline"}}, "texts in a file");
}

}  // namespace
}  // namespace pgstatsim
