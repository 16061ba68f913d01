#include "tests/cpp/models/features/both_models.h"

namespace pgstatsim {
namespace {

PGSTATSIM_TEST_BOTH_MODELS(Logging);

double messages_each(const Prediction& prediction) {
  return prediction.figures.at("log_messages_per_s") / prediction.figures.at("tps");
}

TEST_P(Logging, EachStepOfTheProtocolIsJudgedOnItsOwn) {
  for (const auto& [protocol, steps] : {std::pair{"simple", 1}, {"prepared", 2}, {"extended", 3}}) {
    EXPECT_DOUBLE_EQ(
        messages_each(alone({{"protocol", protocol}, {"log_min_duration_statement", "0"}})), steps);
    EXPECT_DOUBLE_EQ(messages_each(alone({{"protocol", protocol}, {"log_statement", "all"}})), 1);
  }
}

TEST_P(Logging, ModLeavesOutSelectsAndTransactionControl) {
  EXPECT_DOUBLE_EQ(messages_each(alone({{"workload", "tpcb-like"}, {"log_statement", "mod"}})), 4);
  EXPECT_DOUBLE_EQ(messages_each(alone({{"workload", "tpcb-like"}, {"log_statement", "ddl"}})), 0);
}

TEST_P(Logging, TheTwoSamplesAreDrawnIndependently) {
  const Prediction sampled = alone({{"log_min_duration_sample", "0"},
                                    {"log_statement_sample_rate", "0.2"},
                                    {"log_transaction_sample_rate", "0.5"}});
  EXPECT_DOUBLE_EQ(messages_each(sampled), 1 - (0.8 * 0.5));
}

TEST_P(Logging, AThresholdMeetsTheDurationsThatAnAnchorGives) {
  const auto at = [](const char* tps) {
    return messages_each(alone({{"log_min_duration_statement", "5ms"}, {"baseline_tps", tps}}));
  };
  EXPECT_EQ(at("10000"), 0);
  // The median of a skewed time lies a little below its mean.
  EXPECT_NEAR(at("200"), 0.42, 0.03);
  EXPECT_NEAR(at("10"), 1, 1e-6);
}

TEST_P(Logging, TheCollectorCapsTheServerAndItsBackendsSleep) {
  const std::string costs = cost("file_write_ns", 50'000) + "," + cost("pipe_read_ns", 0) + "," +
                            cost("file_write_ns_per_byte", 0, "ns/byte") + "," +
                            cost("system_call_ns", 0);
  const Prediction capped = alone(
      {{"cores", "32"}, {"clients", "24"}, {"log_statement", "all"}, {"logging_collector", "on"}},
      costs);
  EXPECT_NEAR(capped.figures.at("tps"), 1e9 / 50'000, 400);
  EXPECT_LT(capped.figures.at("cpu_pct"), 20);
  EXPECT_EQ(capped.waits.front().resource, "log_pipe");
}

TEST_P(Logging, TwoWritersShareTheFileAndItsBill) {
  const Prediction both =
      alone({{"cores", "32"},
             {"clients", "32"},
             {"preload", "off"},
             {"protocol", "prepared"},
             {"log_min_duration_statement", "0"},
             {"auto_explain_log_min_duration", "0"}},
            cost("file_write_ns", 50'000) + "," + cost("file_hand_overs", 0, "hand-overs") + "," +
                cost("cold_code_slowdown", 0, "share") + "," +
                cost("file_write_transfers", 0, "line transfers") + "," +
                cost("file_page_transfers", 0, "line transfers") + "," + cost("plan_text_ns", 0) +
                "," + cost("plan_text_node_ns", 0));
  EXPECT_NEAR(both.figures.at("tps"), 1e9 / 150'000, 150);
  ASSERT_EQ(both.bill.size(), 2);
  EXPECT_EQ(both.bill[0].feature, "statement_logging");
  EXPECT_NEAR(both.bill[0].loss_points / both.bill[1].loss_points, 2, 0.1);
  EXPECT_NEAR(both.bill[0].written_bytes_per_day + both.bill[1].written_bytes_per_day,
              both.figures.at("log_bytes_per_day"), 1);
}

}  // namespace
}  // namespace pgstatsim
