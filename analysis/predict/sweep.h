#pragma once

#include <string>
#include <vector>

#include "analysis/predict/predict.h"

namespace pgstatsim {

/// One point of a sweep. It has either an error, or the rest.
struct SweptPoint {
  std::vector<double> figures;  ///< NaN where the prediction lacks one.
  std::string evidence;
  std::vector<std::string> warnings;
  std::string error;
};

/// Predicts `scenario` with each of `changes`, all from one anchor, and keeps the named figures.
std::vector<SweptPoint> sweep_points(const Anchor& anchor, const Scenario& scenario,
                                     const std::vector<Overrides>& changes,
                                     const std::vector<std::string>& figures,
                                     const Context& context);

}  // namespace pgstatsim
