#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/anchor.h"

namespace pgstatsim {

/// What statistics cost in one scenario. docs/predict.md explains every name.
struct Prediction {
  std::string machine;
  std::string evidence;
  std::string bottleneck;
  std::map<std::string, double> figures;      ///< tps, loss_pct and so on; absent where unknown.
  std::map<std::string, double> time_us;      ///< Of a transaction, by cause, with its waits.
  std::map<std::string, double> loss_points;  ///< By cause, against a server without statistics.
  std::vector<std::string> warnings;
};

/// Runs the scenario's server and its base on the same random numbers. Throws InputError.
Prediction predict(const Scenario& scenario, const Context& context = {},
                   const Effort& effort = {});

/// The same with an anchor that was found for another scenario, so that the own work stays fixed.
/// Such an anchor must have no outcome.
Prediction predict_from(const Anchor& anchor, const Scenario& given, const Context& context,
                        const Effort& effort = {});

}  // namespace pgstatsim
