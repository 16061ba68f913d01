#include "analysis/fit/observation.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/parallel.h"

namespace pgstatsim {

double Observation::residual(double predicted) const {
  return is_relative ? std::log(std::max(predicted / measured, 1e-9)) : predicted - measured;
}

std::vector<Expectation> expect_all(const std::vector<Observation>& observations,
                                    const Context& context, const Effort& effort) {
  std::map<std::map<std::string_view, Parameter::Value>, std::size_t> index_of;
  std::vector<const Scenario*> scenarios;
  for (const Observation& observation : observations) {
    for (const Scenario& scenario : observation.scenarios) {
      if (index_of.try_emplace(scenario.given(), scenarios.size()).second)
        scenarios.push_back(&scenario);
    }
  }
  std::vector<Prediction> predictions(scenarios.size());
  parallel_for(scenarios.size(), context.check_interrupt,
               [&](std::size_t index, const InterruptCheck& check_interrupt) {
                 Context own = context;
                 own.check_interrupt = check_interrupt;
                 predictions[index] = predict_scenario(*scenarios[index], own, effort);
               });

  std::vector<Expectation> expectations;
  for (const Observation& observation : observations) {
    const auto sum = [&](const std::string& figure) {
      double total = 0;
      for (const Scenario& scenario : observation.scenarios) {
        total += predictions[index_of.at(scenario.given())].figures.at(figure);
      }
      return total;
    };
    expectations.push_back(
        {.value = observation.factor * sum(observation.figure) /
                  (observation.per.empty() ? 1 : sum(observation.per)),
         .prediction = predictions[index_of.at(observation.scenarios.at(0).given())]});
  }
  return expectations;
}

}  // namespace pgstatsim
