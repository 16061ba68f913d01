// track_functions. Each tracked call of a user's function finds its entry in a table of the
// backend's own and reads the clock twice. It takes no lock.

#include "models/feature/feature.h"

namespace pgstatsim::track_functions {
namespace {

constexpr Parameter kTrackFunctions{.name = "track_functions",
                                    .kind = Parameter::Kind::kChoice,
                                    .default_value = "none",
                                    .choices = "none|pl|all",
                                    .help =
                                        "Which function calls are timed: pl is those in procedural "
                                        "languages, and all adds those in SQL and C."};
constexpr Parameter kFunctionCalls{.name = "function_calls",
                                   .unit = "calls a statement",
                                   .default_value = "0",
                                   .max = 1e7,
                                   .help =
                                       "How many calls of user-defined functions each query makes. "
                                       "Built-in and inlined functions do not count.",
                                   .holds_for_both = true};
constexpr Parameter kPlCallRatio{.name = "pl_call_ratio",
                                 .unit = "share",
                                 .default_value = "1",
                                 .max = 1,
                                 .help =
                                     "The share of those calls that go to procedural languages. "
                                     "The others are taken to do no work.",
                                 .holds_for_both = true};

constexpr std::string_view kMeasured =
    "benchmarks/feature_costs.py on a Skylake guest, which is 2.3 times slower";
constexpr Cost kPlCallNs = cpu_cost(
    "pl_call_ns", "ns", "Calling a PL/pgSQL function that only returns.", {330, kMeasured});
constexpr Cost kTrackCallNs = cpu_cost(
    "track_call_ns", "ns", "Finding a function's counters and adding to them.", {52, kMeasured});

constexpr Cause kFunctionStats{.name = "function_stats", .words = "counting calls of functions"};

constexpr Counter kTrackedCalls{"tracked calls"};
constexpr Figure kTrackedCallsPerS{.name = "tracked_function_calls_per_s",
                                   .unit = Unit::kPerSecond,
                                   .meaning = "The calls that `pg_stat_user_functions` counts.",
                                   .scaling = figures::kWithThroughput,
                                   .text = {.row = "Tracked calls"}};

constexpr double kClockReadsPerCall = 2;

/// What each statement makes of `calls`. Utilities make none, and a nested statement's are counted
/// with the query that runs it.
Amount calls_by_group(const FeatureInputs& inputs, double calls) {
  return Amount::by_group(inputs.setup.workload, [calls](const QueryGroup& group) {
    return group.is_nested || group.is_utility() ? 0 : calls;
  });
}

double pl_calls(const Scenario& scenario) {
  return scenario.number(kFunctionCalls) * scenario.number(kPlCallRatio);
}

/// The least that the calls take, tracked or not. Without it, many calls would seem to cost nothing
/// but their tracking.
class Calls : public Feature {
 public:
  explicit Calls(Amount calls) : calls_(std::move(calls)) {}

  void write_steps(const Costs& costs, Script& script) const override {
    script.add(Hook::kExecute, compute(causes::kOwnWork, costs[kPlCallNs] * calls_));
  }

 private:
  Amount calls_;
};

class Tracking : public Feature {
 public:
  explicit Tracking(Amount calls) : calls_(std::move(calls)) {}

  std::string_view name() const override { return kTrackFunctions.name; }

  void write_steps(const Costs& costs, Script& script) const override {
    script.add(Hook::kExecute, steps_of(compute(kFunctionStats, costs[kTrackCallNs] * calls_),
                                        read_clock(costs, kClockReadsPerCall * calls_),
                                        count(kTrackedCalls, calls_)));
  }

  void finish(const Drive& /*drive*/, Outcome& outcome) const override {
    outcome.report[kTrackedCallsPerS] = outcome.per_s(kTrackedCalls);
  }

 private:
  Amount calls_;
};

std::unique_ptr<const Feature> make_calls(const FeatureInputs& inputs) {
  inputs.scenario.refuse_without(kPlCallRatio, kFunctionCalls);
  if (pl_calls(inputs.scenario) == 0) return nullptr;
  return std::make_unique<Calls>(calls_by_group(inputs, pl_calls(inputs.scenario)));
}

std::unique_ptr<const Feature> make_tracking(const FeatureInputs& inputs) {
  const Scenario& scenario = inputs.scenario;
  if (scenario.text(kTrackFunctions) == "none") return nullptr;
  // Else a forgotten number would read as "it costs nothing".
  scenario.refuse_without(kTrackFunctions, kFunctionCalls);
  const bool is_all = scenario.text(kTrackFunctions) == "all";
  return std::make_unique<Tracking>(
      calls_by_group(inputs, is_all ? scenario.number(kFunctionCalls) : pl_calls(scenario)));
}

}  // namespace

FeatureRecord record() {
  return {.title = "Functions",
          .parameters = {&kTrackFunctions, &kFunctionCalls, &kPlCallRatio},
          .costs = {&kPlCallNs, &kTrackCallNs},
          .causes = {&kFunctionStats},
          .figures = {&kTrackedCallsPerS},
          .make_own_work = make_calls,
          .make = make_tracking};
}

}  // namespace pgstatsim::track_functions
