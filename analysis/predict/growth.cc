#include "analysis/predict/growth.h"

#include <algorithm>

#include "base/wording.h"
#include "models/postgres/parameters.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim {
namespace {

using namespace parameters;

bool anchors(const Scenario& scenario, const Parameter& parameter) {
  Scenario bare = scenario;
  bare.unset(parameter.name);
  return bare.changed_by(kAnchor).has(parameter);
}

}  // namespace

Scenario as_observed(const Scenario& scenario) {
  Scenario observed = scenario.changed_by(kAnchor);
  observed.unset(kAnchor.name);
  observed.unset(kLoadFactor.name);
  return observed;
}

std::optional<double> stated_load_tps(const Scenario& scenario) {
  for (const Parameter* load : {&kRate, &kObservedTps, &kBaselineTps}) {
    if (scenario.has(*load)) return scenario.number(*load);
  }
  return std::nullopt;
}

double counted_load_tps(const Scenario& scenario, double statements_per_s) {
  // The view may not count every statement, but each commit had at least one.
  return std::max(
      {statements_per_s, scenario.given_number(kObservedCommitsPerS).value_or(0), kRate.min});
}

Scenario tied_to(Scenario scenario, const Parameter& parameter, const std::string& value) {
  if (anchors(scenario, parameter)) return scenario;
  const std::string others = scenario.has(kAnchor) ? scenario.text(kAnchor) + "," : "";
  scenario.set(kAnchor.name, others + std::string(parameter.name) + "=" + value);
  return scenario;
}

Scenario at_asked_load(Scenario scenario, std::optional<double> observed_tps) {
  if (!scenario.has(kRate) && anchors(scenario, kRate)) {
    scenario.set_number(kRate, as_observed(scenario).number(kRate));
  }
  if (!scenario.has(kLoadFactor)) return scenario;
  const double factor = scenario.number(kLoadFactor);
  scenario.unset(kLoadFactor.name);
  const std::optional<double> load_tps =
      scenario.has(kRate) ? scenario.number(kRate) : observed_tps;
  if (!load_tps) {
    if (factor == 1) return scenario;
    throw InputError(
        "load_factor needs a load to multiply; give --rate, or an export with its info");
  }
  if (factor != 1) scenario = tied_to(scenario, kRate, exact_number(*load_tps));
  if (factor * *load_tps > kRate.max) {
    throw InputError("load_factor makes a load of over " + format_number(kRate.max) +
                     " TPS: " + format_number(factor) + " times " + format_number(*load_tps));
  }
  scenario.set_number(kRate, std::max(factor * *load_tps, kRate.min));
  return scenario;
}

}  // namespace pgstatsim
