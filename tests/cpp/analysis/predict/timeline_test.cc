#include "analysis/predict/timeline.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "analysis/predict/predict.h"
#include "models/features/stat_statements/module/accounts.h"

namespace pgstatsim {
namespace {

using State = Activity::State;

constexpr Activity kEvicting{State::kRunning, &pgss::kEviction};

Timeline timeline_of(const Scenario& scenario,
                     const TimelineRequest& request = {.around = &pgss::kEviction}) {
  return watch_server(scenario, request, {}).timeline;
}

double time_ms(const Timeline& timeline, Activity activity) {
  double total_ms = 0;
  for (const Timeline::Span& span : timeline.spans) {
    if (span.activity == activity) total_ms += span.end_ms - span.start_ms;
  }
  return total_ms;
}

std::vector<Activity> activities_at(const Timeline& timeline, double at_ms) {
  std::vector<Activity> activities;
  for (const Timeline::Span& span : timeline.spans) {
    if (span.start_ms <= at_ms && at_ms < span.end_ms) activities.push_back(span.activity);
  }
  return activities;
}

TEST(Timeline, EveryOtherBackendQueuesBehindAnEviction) {
  for (const char* ratio : {"0.1", "0.0001"}) {
    const Timeline timeline = timeline_of(scenario_of({{"cores", "8"}, {"distinct_ratio", ratio}}));
    const auto pass = std::ranges::find(timeline.spans, kEvicting, &Timeline::Span::activity);
    ASSERT_NE(pass, timeline.spans.end()) << ratio;
    EXPECT_NEAR(pass->end_ms - pass->start_ms, *timeline.pause_ms, timeline.duration_ms / 1000);
    EXPECT_EQ(std::ranges::count(activities_at(timeline, pass->end_ms - 0.01),
                                 Activity{State::kAsleep, &causes::kLwLockWaits}),
              15);
  }
}

TEST(Timeline, ItsTimesAreThoseOfThePrediction) {
  const Scenario scenario =
      scenario_of({{"cores", "8"}, {"distinct_ratio", "0.3"}, {"max", "1000"}});
  const Timeline timeline = timeline_of(scenario, {.around = &pgss::kEviction, .duration_ms = 100});
  const Prediction prediction = predict_scenario(scenario);
  const double transactions = prediction.figures.at("tps") / 10;
  for (const Cause* cause : {&causes::kOwnWork, &pgss::kTextWrites, &causes::kLwLockWaits}) {
    const std::string name(cause->name);
    const double seen_ms =
        time_ms(timeline, {State::kRunning, cause}) + time_ms(timeline, {State::kAsleep, cause});
    EXPECT_NEAR(1000 * seen_ms / transactions / prediction.time_us.at(name), 1, 0.1) << name;
  }
}

TEST(Timeline, NoMoreBackendsRunThanThereAreVcpus) {
  const Timeline timeline = timeline_of(scenario_of({{"cores", "2"}, {"clients", "12"}}));
  EXPECT_FALSE(timeline.pause_ms);
  std::ptrdiff_t most = 0;
  for (int step = 0; step < 100; ++step) {
    const std::vector<Activity> now = activities_at(timeline, timeline.duration_ms * step / 100);
    ASSERT_EQ(now.size(), 12U);
    most = std::max(most, std::ranges::count(now, State::kRunning, &Activity::state));
  }
  EXPECT_EQ(most, 2);
}

TEST(Timeline, TheBackendThatCompactsIsAmongTheFewShown) {
  const Timeline timeline =
      timeline_of(scenario_of({{"clients", "200"}, {"distinct_ratio", "0.1"}}),
                  {.around = &pgss::kCompaction, .most_backends = 2});
  EXPECT_NEAR(time_ms(timeline, {State::kRunning, &pgss::kCompaction}) / *timeline.pause_ms, 1,
              0.01);
}

}  // namespace
}  // namespace pgstatsim
