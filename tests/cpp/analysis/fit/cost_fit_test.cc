#include "analysis/fit/cost_fit.h"

#include <gtest/gtest.h>

#include <cmath>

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
  machine.costs[find_cost(all_costs(), "jumble_ns")] *= 2;
  machine.costs.file_open_ns /= 2;
  truth.machines.add("lab-zen4", machine);
  for (const char* ratio : {"0", "0.1", "0.5", "1"}) {
    const Scenario scenario =
        scenario_of({{"machine", "lab-zen4"}, {"distinct_ratio", ratio}, {"model", "analytic"}});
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
  EXPECT_TRUE(fit.has_converged);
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
  plan.left_out = {{}, {3}};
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

}  // namespace
}  // namespace pgstatsim
