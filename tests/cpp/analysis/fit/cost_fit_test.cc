#include "analysis/fit/cost_fit.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "analysis/fit/rivals.h"
#include "analysis/predict/model_error.h"

namespace pgstatsim {
namespace {

/// Losses on a machine whose jumbling takes twice, and whose file opens take half, the lab's time.
FitPlan plan_for_a_known_machine() {
  FitPlan plan;
  plan.profile = "lab-zen4";
  plan.unknowns = {{.costs = {"jumble_ns"}, .prior_spread = 3},
                   {.costs = {"file_open_ns"}, .prior_spread = 3},
                   {.costs = {"network_round_trip_ns"}, .prior_spread = 2}};
  Context truth;
  Machine machine = truth.machines.find("lab-zen4");
  machine.costs.jumble_ns *= 2;
  machine.costs.file_open_ns /= 2;
  truth.machines.add("lab-zen4", machine);
  for (const char* ratio : {"0", "0.1", "0.5", "1"}) {
    const Scenario scenario{
        {"machine", "lab-zen4"}, {"distinct_ratio", ratio}, {"model", "analytic"}};
    plan.observations.push_back(
        {.scenarios = {scenario},
         .figure = "loss_pct",
         .per = {},
         .measured = predict_scenario(scenario, truth).figures.at("loss_pct"),
         .noise = 0.05});
  }
  return plan;
}

TEST(CostFit, RecoversKnownCostsAndLeavesAnUnseenOneAtItsPrior) {
  const FittedCosts fit = fit_costs(plan_for_a_known_machine(), {}).front();
  EXPECT_NEAR(fit.factors[0], 2, 0.02);
  EXPECT_NEAR(fit.factors[1], 0.5, 0.01);
  EXPECT_NEAR(fit.factors[2], 1, 1e-6);
  EXPECT_LT(std::sqrt(fit.log_covariance[0]), 0.05);
  EXPECT_NEAR(std::sqrt(fit.log_covariance[8]), std::log(2), 1e-6);
}

TEST(CostFit, AFoldForgetsTheRowsThatItLeavesOut) {
  FitPlan plan = plan_for_a_known_machine();
  const double true_loss = plan.observations[3].measured;
  plan.observations[3].measured += 5;
  plan.folds = {{3}};
  const std::vector<FittedCosts> fits = fit_costs(plan, {});
  EXPECT_GT(fits[0].predicted[3], true_loss + 0.5);
  EXPECT_NEAR(fits[1].predicted[3], true_loss, 0.15);
}

TEST(CostFit, StopsAtThreeSpreads) {
  FitPlan plan = plan_for_a_known_machine();
  plan.unknowns[0].prior_spread = 1.1;
  for (Observation& observation : plan.observations) observation.noise = 0.001;
  EXPECT_NEAR(fit_costs(plan, {}).front().factors[0], std::pow(1.1, 3), 1e-9);
}

TEST(Rivals, ReproduceDataThatFollowTheirLaw) {
  std::vector<RivalRow> constant;
  std::vector<RivalRow> law;
  for (int fold = 0; fold < 6; ++fold) {
    const double vcpus = std::pow(2, fold);
    const double baseline = 1000 * vcpus / (1 + fold);
    constant.push_back({baseline, vcpus / ((vcpus / baseline) + 2e-4), vcpus, fold});
    law.push_back({baseline,
                   baseline / (1.02 + (0.01 * (vcpus - 1)) + (0.001 * vcpus * (vcpus - 1))), vcpus,
                   fold});
  }
  for (std::size_t row = 0; row < law.size(); ++row) {
    EXPECT_NEAR(predict_by_constant_cost(constant)[row] / constant[row].tps, 1, 1e-9);
    EXPECT_NEAR(predict_by_scalability_law(law)[row] / law[row].tps, 1, 1e-6);
  }
}

TEST(ModelError, IsWhatTheNoiseDoesNotExplain) {
  sim::Random random(1, 0);
  std::vector<Residual> residuals;
  for (int row = 0; row < 1500; ++row) {
    const double loss = random.uniform() * random.uniform();
    const double normal =
        std::sqrt(2 * random.exponential(1)) * std::cos(2 * std::numbers::pi * random.uniform());
    residuals.push_back({.error = normal * std::hypot(0.02, 0.15 * loss, 0.01),
                         .noise = 0.01,
                         .tps_ratio = 1 - loss});
  }
  EXPECT_NEAR(estimate_model_error(residuals).floor, 0.02, 0.003);
  EXPECT_NEAR(estimate_model_error(residuals).slope, 0.15, 0.02);
}

}  // namespace
}  // namespace pgstatsim
