#include <benchmark/benchmark.h>

#include "analysis/predict/configuration.h"
#include "analysis/predict/predict.h"
#include "models/engines/simulated/server.h"

namespace pgstatsim {
namespace {

/// A whole prediction from nothing, so the table is settled anew each time.
void whole_prediction(benchmark::State& state, const Scenario& scenario) {
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(predict_scenario(scenario));
}

void simulated_statements(benchmark::State& state, const Scenario& scenario) {
  constexpr std::uint64_t kStatements = 100'000;
  const Context context;
  const Setup setup = make_setup(scenario, context);
  const Features features = make_features(scenario, setup, context);
  Server server(setup, features, {});
  for ([[maybe_unused]] auto turn : state) server.run(kStatements, nullptr, {});
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(kStatements));
}

/// The same as a prediction runs it, with replicas on all cores. Their warm-up does not count.
void whole_run(benchmark::State& state, const Scenario& scenario) {
  const Context context;
  const Setup setup = make_setup(scenario, context);
  const Features features = make_features(scenario, setup, context);
  simulate(setup, features, {}, {.max_statements = 0}, {});  // Settles the table.
  double statements = 0;
  for ([[maybe_unused]] auto turn : state) {
    statements += simulate(setup, features, {}, {.target_error = 1e-9}, {}).simulated_statements;
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(statements));
}

Scenario churn(const char* model) {
  return scenario_of({{"machine", "c7i.24xlarge"},
                      {"clients", "256"},
                      {"distinct_ratio", "0.1"},
                      {"model", model}});
}

/// A middling server, with one parameter changed to see how the time of a statement grows.
Scenario sized(std::string_view name, std::string_view value) {
  Scenario scenario = scenario_of({{"machine", "c7i.24xlarge"},
                                   {"cores", "8"},
                                   {"clients", "256"},
                                   {"distinct_ratio", "0.1"},
                                   {"shapes", "10000"},
                                   {"zipf", "1"}});
  scenario.set(name, value);
  return scenario;
}

Scenario zipf(const char* model) {
  return scenario_of(
      {{"shapes", "1000000"}, {"zipf", "1.1"}, {"baseline_tps", "200000"}, {"model", model}});
}

BENCHMARK_CAPTURE(whole_prediction, churn_sim, churn("sim"))->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(whole_prediction, zipf_sim, zipf("sim"))->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(whole_prediction, churn_analytic, churn("analytic"))
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(whole_prediction, zipf_analytic, zipf("analytic"))->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(whole_run, churn, churn("sim"))->Unit(benchmark::kMillisecond)->UseRealTime();
BENCHMARK_CAPTURE(whole_run, middling, sized("max", "5000"))
    ->Unit(benchmark::kMillisecond)
    ->UseRealTime();
BENCHMARK_CAPTURE(simulated_statements, churn, churn("sim"))->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(simulated_statements, middling, sized("max", "5000"))
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(simulated_statements, tenfold_clients, sized("clients", "2560"))
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(simulated_statements, tenfold_cores, sized("cores", "80"))
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(simulated_statements, tenfold_max, sized("max", "50000"))
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(simulated_statements, tenfold_shapes, sized("shapes", "100000"))
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace pgstatsim
