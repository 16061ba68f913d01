#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "analysis/predict.h"

namespace pgstatsim {
namespace {

using testing::Contains;
using testing::HasSubstr;

double figure_of(const Scenario& scenario, const std::string& name) {
  return predict(scenario).figures.at(name);
}

TEST(Predict, NothingLoadedLosesNothing) {
  const Prediction prediction = predict({{"preload", "off"}});
  EXPECT_EQ(prediction.figures.at("loss_pct"), 0);
  EXPECT_EQ(prediction.figures.at("latency_p99_ms"),
            prediction.figures.at("baseline_latency_p99_ms"));
}

TEST(Predict, OneClientLosesExactlyTheTimeOfItsClockReads) {
  Scenario scenario{{"machine", "lab-zen4"},
                    {"cores", "1"},
                    {"clients", "1"},
                    {"clock_read_ns", "1030"},
                    {"against", "clock_read_ns=30"},
                    {"baseline_tps", "20000"}};
  for (const char* model : {"sim", "analytic"}) {
    scenario.set("model", model);
    EXPECT_NEAR(figure_of(scenario, "tps"), 1e6 / (50 + 4), 20) << model;
  }
}

TEST(Predict, TheLossIsTheSumOfItsCauses) {
  const Prediction prediction = predict({{"machine", "c7i.16xlarge"}, {"distinct_ratio", "0.2"}});
  double points = 0;
  for (const auto& [cause, share] : prediction.loss_points) points += share;
  EXPECT_NEAR(points, prediction.figures.at("loss_pct"), 1e-9);
  EXPECT_THAT(prediction.bottleneck, HasSubstr("LWLock"));
}

TEST(Predict, AnObservedThroughputGivesBackItsBaseline) {
  for (const char* model : {"sim", "analytic"}) {
    Scenario forward{{"distinct_ratio", "0.1"}, {"model", model}};
    Scenario backward = forward;
    forward.set("baseline_tps", "200000");
    backward.set("observed_tps", std::to_string(figure_of(forward, "tps")));
    EXPECT_NEAR(figure_of(backward, "baseline_tps"), 200'000, 2000) << model;
  }
}

TEST(Predict, AnAnchorElsewhereHoldsTheWorkFixed) {
  const double tps = figure_of({{"cores", "16"},
                                {"clients", "32"},
                                {"baseline_tps", "5000"},
                                {"anchor", "cores=8,clients=16"}},
                               "baseline_tps");
  EXPECT_NEAR(tps, 10'000, 200);
}

TEST(Predict, AFigureOutOfReachNamesTheCeiling) {
  EXPECT_THAT([] { predict({{"distinct_ratio", "1"}, {"observed_tps", "5000000"}}); },
              testing::ThrowsMessage<InputError>(HasSubstr("ceiling is about")));
}

TEST(Predict, AFixedRateCostsCpuAndHeadroomInsteadOfThroughput) {
  const auto figures =
      predict({{"distinct_ratio", "0.1"}, {"rate", "50000"}, {"baseline_tps", "250000"}}).figures;
  EXPECT_EQ(figures.at("tps"), 50'000);
  EXPECT_EQ(figures.at("loss_pct"), 0);
  EXPECT_GT(figures.at("capacity_loss_pct"), 5);
  EXPECT_GT(figures.at("cpu_pct"), figures.at("baseline_cpu_pct"));
  EXPECT_GT(figures.at("latency_p99_ms"), 2 * figures.at("baseline_latency_p99_ms"));
  EXPECT_NEAR(figures.at("deallocs_per_s"), 50'000 * 0.1 / 250, 0.3);
  EXPECT_THAT(predict({{"rate", "1e8"}}).warnings, Contains(HasSubstr("backlog")));
}

TEST(Predict, RemoteClientsObeyTheResponseTimeLaw) {
  const auto figures = predict({{"client_host", "remote"}, {"clients", "4"}}).figures;
  EXPECT_NEAR(figures.at("tps") * figures.at("latency_p50_ms") / 1000, 4, 0.1);
  EXPECT_GT(figures.at("latency_p50_ms"), 0.15);
}

TEST(Predict, TheSeedAloneDecidesTheAnswer) {
  Scenario scenario{{"distinct_ratio", "0.3"}, {"cores", "8"}};
  const double first = figure_of(scenario, "tps");
  EXPECT_EQ(figure_of(scenario, "tps"), first);
  scenario.set("seed", "2");
  EXPECT_NE(figure_of(scenario, "tps"), first);
  EXPECT_NEAR(figure_of(scenario, "tps") / first, 1, 0.02);
}

TEST(Predict, AnInterruptEndsTheRun) {
  Context context;
  context.check_interrupt = [calls = 0]() mutable {
    if (++calls > 20) throw std::runtime_error("interrupted");
  };
  EXPECT_THROW(predict({{"statements", "1e9"}, {"clients", "1"}}, context), std::runtime_error);
}

}  // namespace
}  // namespace pgstatsim
