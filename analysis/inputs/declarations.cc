#include "analysis/inputs/declarations.h"

#include "models/features/list.h"
#include "models/postgres/parameters.h"

namespace pgstatsim {

const ParameterList& all_parameters() {
  using namespace parameters;
  static const auto kAll =
      with_those_of_features({kOfTheServer.begin(), kOfTheServer.end()}, &FeatureRecord::parameters,
                             {kOfTheQuestion.begin(), kOfTheQuestion.end()});
  return kAll;
}

const CostList& all_costs() {
  static const auto kAll = with_those_of_features(machine_costs(), &FeatureRecord::costs);
  return kAll;
}

const std::vector<const Cause*>& all_causes() {
  using namespace causes;
  static const auto kAll = with_those_of_features(
      {&kOwnWork}, &FeatureRecord::causes, {&kClocks, &kCacheMisses, &kLwLockWaits, &kSpinning});
  return kAll;
}

const std::vector<const Resource*>& all_resources() {
  static const auto kAll = with_those_of_features({}, &FeatureRecord::resources, {&kOwnWait});
  return kAll;
}

Scenario scenario_of(const Overrides& values) {
  return Scenario(all_parameters()).changed_by(values);
}

}  // namespace pgstatsim
