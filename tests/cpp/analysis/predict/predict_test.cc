#include "analysis/predict/predict.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/parallel.h"

namespace pgstatsim {
namespace {

using testing::Contains;
using testing::HasSubstr;

double predicted(const Scenario& scenario, const std::string& name) {
  return predict_scenario(scenario).figures.at(name);
}

TEST(Predict, NothingLoadedLosesNothing) {
  const Prediction prediction = predict_scenario(scenario_of({{"preload", "off"}}));
  EXPECT_EQ(prediction.figures.at("loss_pct"), 0);
  EXPECT_EQ(prediction.figures.at("latency_p99_ms"),
            prediction.figures.at("baseline_latency_p99_ms"));
}

TEST(Predict, OneClientLosesExactlyTheTimeOfItsClockReads) {
  Scenario scenario = scenario_of({{"machine", "lab-zen4"},
                                   {"cores", "1"},
                                   {"clients", "1"},
                                   {"clock_read_ns", "1030"},
                                   {"against", "clock_read_ns=30"},
                                   {"baseline_tps", "20000"}});
  for (const char* model : {"sim", "analytic"}) {
    scenario.set("model", model);
    EXPECT_NEAR(predicted(scenario, "tps"), 1e6 / (50 + 4), 20) << model;
  }
}

TEST(Predict, TheLossIsTheSumOfItsCauses) {
  const Prediction prediction =
      predict_scenario(scenario_of({{"machine", "c7i.16xlarge"}, {"distinct_ratio", "0.2"}}));
  double points = 0;
  for (const auto& [cause, share] : prediction.loss_points) points += share;
  EXPECT_NEAR(points, prediction.figures.at("loss_pct"), 1e-9);
  EXPECT_THAT(prediction.bottleneck, HasSubstr("LWLock"));
}

TEST(Predict, AnObservedThroughputGivesBackItsBaseline) {
  for (const char* model : {"sim", "analytic"}) {
    Scenario forward = scenario_of({{"distinct_ratio", "0.1"}, {"model", model}});
    Scenario backward = forward;
    forward.set("baseline_tps", "200000");
    backward.set("observed_tps", std::to_string(predicted(forward, "tps")));
    EXPECT_NEAR(predicted(backward, "baseline_tps"), 200'000, 2000) << model;
  }
}

TEST(Predict, AnAnchorElsewhereHoldsTheWorkFixed) {
  const double tps = predicted(scenario_of({{"cores", "16"},
                                            {"clients", "32"},
                                            {"baseline_tps", "5000"},
                                            {"anchor", "cores=8,clients=16"}}),
                               "baseline_tps");
  EXPECT_NEAR(tps, 10'000, 200);
}

TEST(Predict, AFigureOutOfReachNamesTheCeiling) {
  EXPECT_THAT(
      [] { predict_scenario(scenario_of({{"distinct_ratio", "1"}, {"observed_tps", "5000000"}})); },
      testing::ThrowsMessage<InputError>(HasSubstr("ceiling is about")));
}

TEST(Predict, AFixedRateCostsCpuAndHeadroomInsteadOfThroughput) {
  const auto figures =
      predict_scenario(
          scenario_of({{"distinct_ratio", "0.1"}, {"rate", "50000"}, {"baseline_tps", "250000"}}))
          .figures;
  EXPECT_EQ(figures.at("tps"), 50'000);
  EXPECT_EQ(figures.at("loss_pct"), 0);
  EXPECT_GT(figures.at("capacity_loss_pct"), 5);
  EXPECT_GT(figures.at("cpu_pct"), figures.at("baseline_cpu_pct"));
  EXPECT_GT(figures.at("latency_p99_ms"), 2 * figures.at("baseline_latency_p99_ms"));
  EXPECT_NEAR(figures.at("deallocs_per_s"), 50'000 * 0.1 / 250, 0.3);
  EXPECT_THAT(predict_scenario(scenario_of({{"rate", "1e8"}})).warnings,
              Contains(HasSubstr("backlog")));
}

/// With all connections busy, the analytic model gives this server many times that rate.
TEST(Predict, ACollapseThatStarvesTheWritersIsWarnedOfAtALowRate) {
  const Scenario scenario = scenario_of({{"machine", "c7i.48xlarge"},
                                         {"workload", "select-only"},
                                         {"distinct_ratio", "0.01"},
                                         {"rate", "50000"}});
  const Prediction prediction = predict_scenario(scenario);
  EXPECT_GT(prediction.figures.at("capacity_tps"), 10 * 50'000);
  EXPECT_LT(prediction.figures.at("tps"), 50'000);
  EXPECT_THAT(prediction.warnings, Contains(HasSubstr("does not catch up")));
}

TEST(Predict, RemoteClientsObeyTheResponseTimeLaw) {
  const auto figures =
      predict_scenario(scenario_of({{"client_host", "remote"}, {"clients", "4"}})).figures;
  EXPECT_NEAR(figures.at("tps") * figures.at("latency_p50_ms") / 1000, 4, 0.1);
  EXPECT_GT(figures.at("latency_p50_ms"), 0.15);
}

TEST(Predict, TheSeedAloneDecidesTheAnswer) {
  Scenario scenario = scenario_of({{"distinct_ratio", "0.3"}, {"cores", "8"}});
  const double first = predicted(scenario, "tps");
  EXPECT_EQ(predicted(scenario, "tps"), first);
  scenario.set("seed", "2");
  EXPECT_NE(predicted(scenario, "tps"), first);
  EXPECT_NEAR(predicted(scenario, "tps") / first, 1, 0.02);
}

TEST(Predict, ARunMayEndWhileRowsAreLocked) {
  const Scenario scenario =
      scenario_of({{"workload", "tpcb-like"}, {"scale", "1"}, {"statements", "1000"}});
  EXPECT_GT(predicted(scenario, "tps"), 0);
}

TEST(Predict, TransactionsThatOutlastTheRunHaveNoLatency) {
  const Prediction prediction = predict_scenario(
      scenario_of({{"own_statements", "1000"}, {"clients", "256"}, {"preload", "off"}}));
  EXPECT_FALSE(prediction.figures.contains("latency_p50_ms"));
  EXPECT_THAT(prediction.warnings, Contains(HasSubstr("no latencies")));
}

TEST(Predict, AnObservedCpuShareIncludesTheScrapes) {
  const Scenario scenario = scenario_of({{"cores", "4"},
                                         {"rate", "1000"},
                                         {"observed_cpu_pct", "20"},
                                         {"shapes", "20000"},
                                         {"max", "20000"},
                                         {"scrape_interval_s", "1"},
                                         {"scrape_agents", "4"},
                                         {"model", "analytic"}});
  EXPECT_NEAR(predicted(scenario, "cpu_pct"), 20, 0.1);
}

TEST(Predict, ANestedStatementDoesNotSampleItsCallerAgain) {
  const Scenario scenario = scenario_of({{"sample_rate", "0.1"},
                                         {"distinct_ratio", "1"},
                                         {"nested_statements", "1"},
                                         {"statements", "40000"}});
  EXPECT_NEAR(predicted(scenario, "miss_ratio"), 0.1, 0.005);
}

TEST(Predict, APassIsStagedThoughHardlyAStatementIsSampled) {
  const Scenario sampled =
      scenario_of({{"sample_rate", "1e-5"}, {"distinct_ratio", "1"}, {"max", "500"}});
  const Scenario stock = scenario_of({{"distinct_ratio", "1e-5"}, {"shapes", "1"}, {"max", "500"}});
  EXPECT_NEAR(predicted(sampled, "eviction_pause_ms") / predicted(stock, "eviction_pause_ms"), 1,
              0.5);
}

TEST(Predict, ARunPastTheEndOfTheClockIsRefused) {
  for (const Scenario& scenario :
       {scenario_of(
            {{"rate", "0.01"}, {"statements", "1e8"}, {"cores", "1"}, {"baseline_tps", "0.02"}}),
        scenario_of({{"baseline_tps", "0.001"}, {"cores", "1"}, {"anchor", "cores=1024"}})}) {
    EXPECT_THAT([&] { predict_scenario(scenario); },
                testing::ThrowsMessage<InputError>(HasSubstr("95 years")));
  }
}

/// Each look for an interrupt stands for some thousand events.
int looks_during(const Scenario& scenario) {
  const OnOneCore so_that_it_looks;
  int looks = 0;
  Context context;
  context.check_interrupt = InterruptCheck([&looks] { ++looks; });
  try {
    predict_scenario(scenario, context);
  } catch (const InputError& error) {
    EXPECT_THAT(error.what(), HasSubstr("ceiling is about"));
  }
  return looks;
}

TEST(Predict, ASlowFeatureTakesNoMoreEventsThanASlowStatement) {
  const auto looks_at = [](const char* cpu_ns) {
    return looks_during(scenario_of(
        {{"custom_fires", "statement"}, {"custom_cpu_ns", cpu_ns}, {"statements", "20000"}}));
  };
  EXPECT_LT(looks_at("1e9"), 5 * looks_at("1000"));
}

TEST(Predict, AFigureFarOutOfReachIsRefusedWithoutARun) {
  EXPECT_EQ(looks_during(scenario_of({{"distinct_ratio", "1"}, {"observed_tps", "1e9"}})), 0);
}

TEST(Predict, AVanishingShareOfDistinctQueriesIsNone) {
  EXPECT_EQ(
      predicted(scenario_of({{"distinct_ratio", "1e-90"}, {"model", "analytic"}}), "miss_ratio"),
      0);
}

TEST(Predict, AnInterruptEndsTheRun) {
  Context context;
  context.check_interrupt = InterruptCheck([calls = 0]() mutable {
    if (++calls > 20) throw std::runtime_error("interrupted");
  });
  EXPECT_THROW(predict_scenario(scenario_of({{"statements", "1e9"}, {"clients", "1"}}), context),
               std::runtime_error);
}

}  // namespace
}  // namespace pgstatsim
