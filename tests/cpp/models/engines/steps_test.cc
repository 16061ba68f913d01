// Steps that are written once mean the same to the simulator and to the analytic model.

#include <gtest/gtest.h>

#include "analysis/predict/make_setup.h"
#include "models/engines/analytic/solve.h"
#include "models/engines/simulated/simulate.h"

namespace pgstatsim {
namespace {

constexpr Cause kScripted{.name = "scripted", .words = "the test's steps"};
constexpr Resource kOneResource{.name = "one", .words = "one", .cause = &kScripted};
constexpr Resource kOtherResource{.name = "other", .words = "the other", .cause = &kScripted};
constexpr Counter kVisits{"visits"};

class Scripted : public Feature {
 public:
  Scripted(Hook hook, Step step) : hook_(hook), step_(std::move(step)) {}

  void write_steps(const Costs& /*costs*/, Script& script) const override {
    script.add(hook_, step_);
  }

 private:
  Hook hook_;
  Step step_;
};

class EitherEngine : public testing::TestWithParam<bool> {
 protected:
  /// Each step is a feature of its own.
  static Outcome run_steps(const Overrides& server, const Steps& steps,
                           Hook hook = Hook::kExecute) {
    const pgstatsim::Setup setup = make_setup(scenario_of(server), {});
    Features features;
    for (const Step& step : steps) features.push_back(std::make_unique<Scripted>(hook, step));
    if (GetParam()) return simulate(setup, features, {}, {}, {});
    return AnalyticModel(setup, features).solve({});
  }
};

const Overrides kAlone{{"cores", "1"}, {"clients", "1"}};
const Overrides kCrowd{{"machine", "c7i.16xlarge"}, {"clients", "64"}};

double waits_ns(Outcome& outcome, const Cause& cause, const Resource& resource) {
  const Usage::Line& line = outcome.per_transaction.line(cause, &resource);
  return line.cpu_ns + line.asleep_ns;
}

TEST_P(EitherEngine, WorkAddsItsTimeToEachStatement) {
  const Outcome outcome = run_steps(kAlone, steps_of(compute(kScripted, 5000)));
  EXPECT_NEAR(outcome.per_transaction.cpu_ns(&kScripted), 5000, 5);
  EXPECT_NEAR((1e9 / outcome.tps) - (1e9 / run_steps(kAlone, {}).tps), 5000, 50);
}

TEST_P(EitherEngine, RepeatsAndSamplesMultiply) {
  const Step sampled{step::Sample{0.5}, steps_of(repeat(2.5, steps_of(count(kVisits))))};
  EXPECT_NEAR(run_steps(kAlone, {sampled}).counts_per_transaction.of(kVisits), 1.25, 0.03);
}

TEST_P(EitherEngine, EachHookComesAsOftenAsInPostgres) {
  const auto visits = [](Hook hook, const char* protocol) {
    const Overrides server{{"workload", "tpcb-like"}, {"protocol", protocol}};
    return run_steps(server, {count(kVisits)}, hook).counts_per_transaction.of(kVisits);
  };
  EXPECT_NEAR(visits(Hook::kSocket, "simple"), 14, 0.05);
  EXPECT_NEAR(visits(Hook::kParse, "simple"), 7, 0.05);
  EXPECT_NEAR(visits(Hook::kPlan, "simple"), 5, 0.05);
  EXPECT_NEAR(visits(Hook::kExecute, "prepared"), 7, 0.05);
  EXPECT_NEAR(visits(Hook::kCommit, "simple"), 1, 0.01);
  EXPECT_EQ(visits(Hook::kParse, "prepared"), 0);
}

TEST_P(EitherEngine, FeaturesThatShareAFileQueueOnItTogether) {
  const Work write{.stall_ns = 10'000};
  const Step at_one = take_turn(kOneResource, write);
  EXPECT_NEAR(run_steps(kCrowd, {at_one, at_one}).tps, 50'000, 500);
  EXPECT_NEAR(run_steps(kCrowd, {at_one, take_turn(kOtherResource, write)}).tps, 100'000, 2000);
}

TEST_P(EitherEngine, AWaitIsBookedToTheLockThatItIsFor) {
  const auto holding = [](const Resource& lock, LockMode mode) {
    return hold(lock, mode, steps_of(spend(kScripted, {.stall_ns = 20'000})));
  };
  Outcome outcome = run_steps(kCrowd, {holding(kOneResource, LockMode::kShared),
                                       holding(kOtherResource, LockMode::kExclusive)});
  EXPECT_LT(outcome.tps, 50'000);
  EXPECT_EQ(waits_ns(outcome, causes::kLwLockWaits, kOneResource), 0);
  // By Little's law, nearly all of the clients are in that queue.
  EXPECT_NEAR(outcome.tps * waits_ns(outcome, causes::kLwLockWaits, kOtherResource) / 1e9, 60, 4);
}

TEST_P(EitherEngine, ASpinlockLetsOneThroughAtATime) {
  Outcome outcome = run_steps(kCrowd, {spin(kOneResource, {.stall_ns = 10'000})});
  EXPECT_LT(outcome.tps, 100'000);
  EXPECT_GT(outcome.tps * waits_ns(outcome, causes::kSpinning, kOneResource) / 1e9, 50);
}

INSTANTIATE_TEST_SUITE_P(Steps, EitherEngine, testing::Bool(), [](const auto& is_simulated) {
  return is_simulated.param ? "sim" : "analytic";
});

}  // namespace
}  // namespace pgstatsim
