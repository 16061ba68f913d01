// All that runs on several threads, for ThreadSanitizer.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <future>

#include "analysis/planning/advise.h"
#include "analysis/predict/sweep.h"
#include "base/parallel.h"

namespace pgstatsim {
namespace {

TEST(Threads, ThePublicFunctionGivesEachTheSameAnswer) {
  const auto answer = [] {
    return predict({{"cores", "4"}, {"max", "200"}, {"statements", "3000"}}).figures;
  };
  auto first = std::async(std::launch::async, answer);
  auto second = std::async(std::launch::async, answer);
  EXPECT_EQ(first.get(), second.get());
}

TEST(Threads, SweepsShareOneContext) {
  const Context context;
  const Scenario scenario =
      scenario_of({{"cores", "2"}, {"max", "100"}, {"distinct_ratio", "0.2"}});
  const auto sweep = [&] {
    return sweep_points({}, scenario, {{{"clients", "1"}}, {{"clients", "2"}}}, {"tps"}, context);
  };
  auto other = std::async(std::launch::async, sweep);
  const double tps = sweep().back().figures.at(0);
  EXPECT_EQ(other.get().back().figures.at(0), tps);
}

TEST(Threads, RemediesAreRankedSideBySide) {
  const Scenario scenario =
      scenario_of({{"cores", "2"}, {"max", "100"}, {"shapes", "400"}, {"model", "analytic"}});
  const Context context;
  const planning::Advice advice = planning::advise(scenario, {}, {.since_reset = &context});
  ASSERT_FALSE(advice.remedies.empty());
  EXPECT_EQ(advice.remedies.front().changes.at(0).first, "max");
}

TEST(Threads, TheFirstFailureEndsTheOtherJobs) {
  std::atomic<int> begun = 0;
  const auto job = [&](std::size_t index, const InterruptCheck& check_interrupt) {
    ++begun;
    if (index == 0) throw InputError("the first");
    for (;;) check_interrupt();
  };
  EXPECT_THAT([&] { parallel_for(100'000, never_interrupt, job); },
              testing::ThrowsMessage<InputError>("the first"));
  EXPECT_LT(begun, 100'000);
}

}  // namespace
}  // namespace pgstatsim
