// Properties of every scenario. Scenarios are drawn from the declarations of the parameters, so a
// new parameter is covered at once. The seed is fixed, unless you shuffle for a longer search:
//
//   pgstatsim_tests --gtest_filter='AnyScenario.*' --gtest_repeat=100 --gtest_shuffle

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "analysis/predict/predict.h"
#include "analysis/predict/workload_choice.h"
#include "base/parallel.h"

namespace pgstatsim {
namespace {

using Kind = Parameter::Kind;

/// A run that looks for an interrupt more often than this is taken not to end.
constexpr int kMostInterruptChecks = 200'000;

/// The simulator's work grows with these, so it gets no more, to keep the test quick.
const std::map<std::string_view, double> kMostToSimulate{
    {"cores", 256},   {"clients", 600},         {"max", 2'000},          {"statements", 20'000},
    {"tables", 1000}, {"nested_statements", 3}, {"lock_partitions", 32}, {"own_statements", 30}};

template <typename Items>
auto any_of(const Items& items, sim::Random& random) {
  return items[random.below(items.size())];
}

std::string draw_number(const Parameter& parameter, bool is_simulated, sim::Random& random) {
  const bool is_capped = is_simulated && kMostToSimulate.contains(parameter.name);
  const double most = is_capped ? kMostToSimulate.at(parameter.name) : parameter.max;
  const double least_positive = parameter.kind == Kind::kInteger ? 1 : 1e-6;
  const double least = parameter.min > 0 ? parameter.min : least_positive;
  double value = least * std::pow(most / least, random.uniform());
  if (random.chance(0.25)) value = random.chance(0.5) ? parameter.min : most;
  std::ostringstream text;
  text.precision(17);
  text << (parameter.kind == Kind::kInteger ? std::round(value) : value);
  return text.str();
}

/// Empty for a parameter that names a file.
std::string draw_value(const Parameter& parameter, bool is_simulated, sim::Random& random) {
  const auto choice = [&] { return any_of(parameter.choice_list(), random); };
  switch (parameter.kind) {
    case Kind::kInteger:
    case Kind::kNumber:
      return draw_number(parameter, is_simulated, random);
    case Kind::kSwitch:
    case Kind::kFlag:
      return random.chance(0.5) ? "on" : "off";
    case Kind::kChoice:
      return choice();
    case Kind::kWords:
      return random.chance(0.5) ? choice() : choice().append("+").append(choice());
    case Kind::kName:
      if (parameter.name == "machine") return any_of(shipped_machines().shipped_names(), random);
      return parameter.name == "workload" ? any_of(built_in_workloads(), random) : "";
    case Kind::kOverrides:
      const Parameter& other = *any_of(all_parameters(), random);
      return std::string(other.name) + "=" + draw_value(other, is_simulated, random);
  }
  return "";
}

Parameters draw_parameters(const std::string& model, sim::Random& random) {
  Parameters parameters;
  const double density = 0.5 * random.uniform();
  for (const Parameter* parameter : all_parameters()) {
    if (!random.chance(parameter->name == "distinct_ratio" ? 0.5 : density)) continue;
    const std::string value = draw_value(*parameter, model == "sim", random);
    if (!value.empty()) parameters[std::string(parameter->name)] = value;
  }
  parameters["model"] = model;
  if (model == "sim") parameters.try_emplace("max", "300");
  return parameters;
}

std::string as_flags(const Parameters& parameters) {
  std::string flags;
  for (const auto& [name, value] : parameters) {
    std::string flag = name;
    std::ranges::replace(flag, '_', '-');
    flags.append(" --").append(flag).append(" ").append(value);
  }
  return flags;
}

Prediction predict_briefly(const Parameters& parameters) {
  const Scenario scenario = scenario_of({parameters.begin(), parameters.end()});
  const OnOneCore so_that_it_checks;
  Context context;
  context.check_interrupt = InterruptCheck([checks = 0]() mutable {
    if (++checks > kMostInterruptChecks) throw std::runtime_error("the run does not end");
  });
  return predict_scenario(scenario, context, {.max_statements = 0});
}

/// Most draws contradict themselves. What a refusal names is dropped, until there is an answer.
Prediction predict_what_is_valid(Parameters& parameters, sim::Random& random) {
  for (;;) {
    try {
      return predict_briefly(parameters);
    } catch (const InputError& error) {
      const std::string_view message = error.what();
      EXPECT_EQ(message.find('\n'), std::string_view::npos) << message;
      std::vector<std::string> named;
      std::vector<std::string> all;
      for (const auto& [name, value] : parameters) {
        if (name == "model") continue;
        all.push_back(name);
        if (message.find(name) != std::string_view::npos) named.push_back(name);
      }
      parameters.erase(any_of(named.empty() ? all : named, random));
    } catch (const std::exception& error) {
      throw std::runtime_error(error.what() + as_flags(parameters));
    }
  }
}

void expect_sound_figures(const Prediction& prediction) {
  for (const auto* values : {&prediction.figures, &prediction.time_us, &prediction.loss_points}) {
    for (const auto& [name, value] : *values) {
      EXPECT_TRUE(std::isfinite(value)) << name << " is " << value;
      const bool may_be_a_gain =
          values == &prediction.loss_points || name.find("loss_pct") != std::string::npos;
      EXPECT_TRUE(may_be_a_gain || value >= 0) << name << " is " << value;
      const bool is_share = name.find("_pct") != std::string::npos && name != "wal_extra_pct";
      EXPECT_TRUE(!is_share || value <= 100 + 1e-9) << name << " is " << value;
    }
  }
}

void expect_parts_to_add_up(const Prediction& prediction, bool has_other_base) {
  const auto& figures = prediction.figures;
  EXPECT_GT(figures.at("tps"), 0);
  EXPECT_NEAR(figures.at("wait_cpu_pct") + figures.at("wait_lwlock_pct") +
                  figures.at("wait_spin_delay_pct"),
              100, 1e-6);
  for (const std::string loss : {"loss_pct", "capacity_loss_pct"}) {
    const double rounding = 1e-9 * (1 + std::abs(figures.at(loss)));
    EXPECT_LE(figures.at(loss + "_low"), figures.at(loss) + rounding);
    EXPECT_GE(figures.at(loss + "_high"), figures.at(loss) - rounding);
  }
  if (figures.contains("latency_p50_ms")) {
    EXPECT_GT(figures.at("latency_p50_ms"), 0);
    EXPECT_LE(figures.at("latency_p50_ms"), figures.at("latency_p99_ms"));
    EXPECT_LE(figures.at("latency_p99_ms"), figures.at("latency_p999_ms"));
  }
  for (const Wait& wait : prediction.waits) {
    EXPECT_LE(wait.time_us, prediction.time_us.at(wait.cause) * (1 + 1e-9)) << wait.resource;
    EXPECT_EQ(std::ranges::count(all_resources(), wait.resource, &Resource::name), 1)
        << wait.resource;
  }
  for (const auto& [name, value] : figures) {
    EXPECT_EQ(std::ranges::count(figures::all(), name, &Figure::name), 1) << name;
  }
  double points = 0;
  for (const auto& [cause, share] : prediction.loss_points) points += share;
  double billed_points = 0;
  for (const BillLine& line : prediction.bill) billed_points += line.loss_points;
  EXPECT_NEAR(billed_points, points, 1e-6 * (1 + std::abs(points)));
  if (has_other_base) return;
  // Where no feature did any work in the run, there is only sampling error.
  EXPECT_NEAR(points, figures.at("capacity_loss_pct"),
              1e-6 + (points == 0 ? 4 * figures.at("sampling_error_points") : 0));
}

void check_scenarios(const std::string& model, int count) {
  const bool is_shuffled = GTEST_FLAG_GET(shuffle);
  const int seed = is_shuffled ? testing::UnitTest::GetInstance()->random_seed() : 0;
  for (int index = 0; index < count; ++index) {
    sim::Random random(seed, index);
    Parameters parameters = draw_parameters(model, random);
    const Prediction prediction = predict_what_is_valid(parameters, random);
    SCOPED_TRACE("pgstatsim predict" + as_flags(parameters));
    expect_sound_figures(prediction);
    expect_parts_to_add_up(prediction, parameters.contains("against"));
    if (index % 4 == 0) {
      EXPECT_EQ(predict_briefly(parameters).figures, prediction.figures);
    }
  }
}

/// A sanitizer makes each take about ten times as long.
#ifdef __SANITIZE_ADDRESS__
constexpr int kFewer = 5;
#else
constexpr int kFewer = 1;
#endif

TEST(AnyScenario, IsSoundByTheAnalyticModel) { check_scenarios("analytic", 1000 / kFewer); }
TEST(AnyScenario, IsSoundBySimulation) { check_scenarios("sim", 60 / kFewer); }

}  // namespace
}  // namespace pgstatsim
