#pragma once

#include "analysis/predict/anchor.h"
#include "analysis/predict/figures.h"
#include "pgstatsim/predict.h"

namespace pgstatsim {

/// Runs the scenario's server and its base on the same random numbers. Throws InputError.
Prediction predict_scenario(const Scenario& scenario, const Context& context = {},
                            const Effort& effort = {});

/// Whether an interval also covers what the inputs leave open, which takes several more solutions.
enum class Doubts : std::uint8_t { kCovered, kLeftOut };

/// The same with an anchor that was found for another scenario, so that the own work stays fixed.
/// Such an anchor must have no outcome.
Prediction predict_from(const Anchor& anchor, const Scenario& given, const Context& context,
                        const Effort& effort = {}, Doubts doubts = Doubts::kCovered);

/// Zero where the prediction lacks it.
inline double figure_of(const Prediction& prediction, const Figure& figure) {
  const auto found = prediction.figures.find(std::string(figure.name));
  return found == prediction.figures.end() ? 0 : found->second;
}

}  // namespace pgstatsim
