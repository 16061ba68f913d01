#include "analysis/predict/predict.h"
#include "pgstatsim/predict.h"

namespace pgstatsim {

Prediction predict(const Parameters& parameters, const Options& options) {
  Scenario scenario;
  for (const auto& [name, text] : parameters) scenario.set(name, text);
  for (const char* name : {"info", "settings", "earlier_workload", "earlier_info"}) {
    if (!scenario.has(find_parameter(name))) continue;
    throw InputError(std::string(name) + " names a file, and the C++ library opens none");
  }
  Context context;
  for (const auto& [name, json] : options.machine_profiles) context.machines.add_file(name, json);
  if (options.check_interrupt) context.check_interrupt = options.check_interrupt;
  Prediction prediction = predict_scenario(scenario, context);
  // These serve validation and advice, and are no part of the answer.
  for (const char* name :
       {"lwlock_backends", "spin_delay_backends", "scrape_temp_bytes", "scrapes_per_s"}) {
    prediction.figures.erase(name);
  }
  return prediction;
}

}  // namespace pgstatsim
