#include "analysis/predict/sweep.h"

#include <limits>

namespace pgstatsim {

std::vector<SweptPoint> sweep_points(const Anchor& anchor, const Scenario& scenario,
                                     const std::vector<Overrides>& changes,
                                     const std::vector<std::string>& figures,
                                     const Context& context) {
  std::vector<SweptPoint> points;
  points.reserve(changes.size());
  for (const Overrides& own : changes) {
    context.check_interrupt();
    SweptPoint& point = points.emplace_back();
    try {
      Prediction prediction = predict_from(anchor, scenario.changed_by(own), context);
      for (const std::string& name : figures) {
        const auto found = prediction.figures.find(name);
        point.figures.push_back(found == prediction.figures.end()
                                    ? std::numeric_limits<double>::quiet_NaN()
                                    : found->second);
      }
      point.evidence = std::move(prediction.evidence);
      point.warnings = std::move(prediction.warnings);
    } catch (const InputError& error) {
      point.error = error.what();
    }
  }
  return points;
}

}  // namespace pgstatsim
