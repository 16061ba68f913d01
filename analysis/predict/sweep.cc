#include "analysis/predict/sweep.h"

#include <algorithm>
#include <limits>

#include "analysis/predict/growth.h"
#include "models/postgres/parameters.h"

namespace pgstatsim {
namespace {

/// Wait shares say on which side of a collapse a server is, but only at the point where they were
/// seen.
bool is_as_observed(const Scenario& scenario, const Overrides& own) {
  if (scenario.has(parameters::kAnchor)) return false;
  return std::ranges::all_of(own, [&](const auto& change) {
    return change.first.starts_with("observed_") || change.first == parameters::kModel.name ||
           scenario.changed_by(Overrides{change}).given() == scenario.given();
  });
}

/// What was observed belongs to the first machine of a list.
Scenario at_point(const Scenario& scenario, const Overrides& own, const Anchor& anchor) {
  using parameters::kMachine;
  Scenario changed = scenario.changed_by(own);
  const bool is_observed = anchor.is_measured || anchor.load_tps;
  if (!is_observed || changed.text(kMachine) == scenario.text(kMachine)) return changed;
  return tied_to(std::move(changed), kMachine, scenario.text(kMachine));
}

}  // namespace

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
      const Scenario changed = at_point(scenario, own, anchor);
      Anchor own_anchor = anchor;
      own_anchor.is_state_known &= is_as_observed(scenario, own);
      Prediction prediction = predict_from(own_anchor, changed, context);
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
