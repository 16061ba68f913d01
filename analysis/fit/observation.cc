#include "analysis/fit/observation.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/predict/figures.h"
#include "base/parallel.h"
#include "models/postgres/parameters.h"

namespace pgstatsim {
namespace {

using Given = std::map<std::string_view, Parameter::Value>;

/// From a run with statistics, given as its own base. The model's queues are left out: they may
/// not carry a throughput that the real server did.
double tps_without_own_statistics(const Prediction& reference) {
  const double loss_pct = reference.figures.at(std::string(figures::kLossPct.name));
  double working_points = loss_pct;
  for (const auto& wait : reference.waits) working_points -= wait.loss_points;
  return reference.figures.at(std::string(figures::kBaseTps.name)) /
         (1 - (working_points / (100 - loss_pct)));
}

/// A scenario, and its reference if it has one.
struct Question {
  Question(const Observation& observation, std::size_t index)
      : scenario(&observation.scenarios[index]),
        reference(observation.references.empty() ? nullptr : &observation.references.at(index)) {}

  std::pair<Given, Given> key() const {
    return {scenario->given(), reference == nullptr ? Given{} : reference->given()};
  }

  Prediction answer(const Context& context, const Effort& effort) const {
    if (reference == nullptr) return predict_scenario(*scenario, context, effort);
    Scenario anchored = *scenario;
    anchored.set_number(parameters::kBaselineTps,
                        tps_without_own_statistics(predict_scenario(*reference, context)));
    return predict_scenario(anchored, context, effort);
  }

  const Scenario* scenario;
  const Scenario* reference;
};

}  // namespace

double Observation::residual(double predicted) const {
  return is_relative ? std::log(std::max(predicted / measured, 1e-9)) : predicted - measured;
}

std::vector<Expectation> expect_all(const std::vector<Observation>& observations,
                                    const Context& context, const Effort& effort) {
  std::map<std::pair<Given, Given>, std::size_t> index_of;
  std::vector<Question> questions;
  for (const Observation& observation : observations) {
    for (std::size_t index = 0; index < observation.scenarios.size(); ++index) {
      const Question question(observation, index);
      if (index_of.try_emplace(question.key(), questions.size()).second)
        questions.push_back(question);
    }
  }
  std::vector<Prediction> predictions(questions.size());
  parallel_for(questions.size(), context.check_interrupt, [&](std::size_t index) {
    predictions[index] = questions[index].answer(context, effort);
  });

  std::vector<Expectation> expectations;
  for (const Observation& observation : observations) {
    const auto prediction = [&](std::size_t index) -> const Prediction& {
      return predictions[index_of.at(Question(observation, index).key())];
    };
    const auto sum = [&](const std::string& figure) {
      double total = 0;
      for (std::size_t index = 0; index < observation.scenarios.size(); ++index) {
        total += prediction(index).figures.at(figure);
      }
      return total;
    };
    expectations.push_back({.value = observation.factor * sum(observation.figure) /
                                     (observation.per.empty() ? 1 : sum(observation.per)),
                            .prediction = prediction(0)});
  }
  return expectations;
}

}  // namespace pgstatsim
