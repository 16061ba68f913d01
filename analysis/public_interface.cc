#include "analysis/predict.h"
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
  return predict_scenario(scenario, context);
}

}  // namespace pgstatsim
