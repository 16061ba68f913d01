#include "analysis/predict/predict.h"
#include "pgstatsim/predict.h"

namespace pgstatsim {

Prediction predict(const Parameters& parameters, const Options& options) {
  const Scenario scenario = scenario_of({parameters.begin(), parameters.end()});
  for (const Parameter* parameter : all_parameters()) {
    if (!parameter->is_file || !scenario.has(*parameter)) continue;
    throw InputError(std::string(parameter->name) +
                     " names a file, and the C++ library opens none");
  }
  Context context;
  for (const auto& [name, json] : options.machine_profiles) context.machines.add_file(name, json);
  context.check_interrupt = InterruptCheck(options.check_interrupt);
  Prediction prediction = predict_scenario(scenario, context);
  for (const Figure* figure : figures::all()) {
    if (figure->is_internal) prediction.figures.erase(std::string(figure->name));
  }
  return prediction;
}

}  // namespace pgstatsim
