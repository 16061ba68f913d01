// All that runs on several threads, for ThreadSanitizer.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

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

TEST(Threads, ALongRunGivesTheSameAnswerOnOneCore) {
  const Context context;
  const Scenario scenario =
      scenario_of({{"cores", "4"}, {"max", "100"}, {"distinct_ratio", "0.05"}});
  const pgstatsim::Setup setup = make_setup(scenario, context);
  const Features features = make_features(scenario, setup, context);
  // So many batches that a second replica joins.
  const auto run = [&] {
    return simulate(setup, features, {}, {.target_error = 1e-9, .max_statements = 140'000}, {});
  };
  const Outcome on_all = run();
  const OnOneCore on_one_core;
  const Outcome on_one = run();
  EXPECT_EQ(on_one.tps, on_all.tps);
  EXPECT_EQ(on_one.relative_error, on_all.relative_error);
  EXPECT_GE(on_one.simulated_statements, 140'000);
}

TEST(Threads, TheFirstFailureEndsTheOtherJobs) {
  std::atomic<int> begun = 0;
  const InterruptCheck check_interrupt;
  const auto job = [&](std::size_t index) {
    ++begun;
    if (index == 0) throw InputError("the first");
    for (;;) check_interrupt();
  };
  EXPECT_THAT([&] { parallel_for(100'000, check_interrupt, job); },
              testing::ThrowsMessage<InputError>("the first"));
  EXPECT_LT(begun, 100'000);
}

TEST(Threads, OfTwoFailuresTheEarlierJobsIsThrownEvenIfItComesLater) {
  const InterruptCheck check_interrupt;
  const auto slow = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    check_interrupt();
    throw InputError("slow");
  };
  EXPECT_THAT([&] { side_by_side(check_interrupt, slow, [] { throw InputError("quick"); }); },
              testing::ThrowsMessage<InputError>("slow"));
}

TEST(Threads, AnInterruptIsSeenByTheCallerAloneAndEndsNestedLoops) {
  const InterruptCheck check_interrupt([caller = std::this_thread::get_id(), looks = 0]() mutable {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    if (++looks > 20) throw InputError("interrupted");
  });
  const auto for_ever = [&](std::size_t /*index*/) {
    for (;;) check_interrupt();
  };
  const auto nested = [&](std::size_t /*index*/) { parallel_for(3, check_interrupt, for_ever); };
  EXPECT_THAT([&] { parallel_for(3, check_interrupt, nested); },
              testing::ThrowsMessage<InputError>("interrupted"));
}

TEST(Threads, AMemoComputesOnceForAllWhoAsk) {
  struct Answer {
    static std::size_t size_bytes() { return 0; }
  };
  Memo memo;
  std::atomic<int> computed = 0;
  parallel_for(8, {}, [&](std::size_t /*index*/) {
    memo.recall("key", [&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      ++computed;
      return Answer{};
    });
  });
  EXPECT_EQ(computed, 1);
}

}  // namespace
}  // namespace pgstatsim
