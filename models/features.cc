#include "models/feature.h"
#include "models/pgss/query_jumble.h"
#include "models/pgss/stat_statements.h"

namespace pgstatsim {

const std::vector<FeatureKind>& feature_kinds() {
  static const std::vector<FeatureKind> kKinds{
      query_jumble_kind(),
      stat_statements_kind(),
  };
  return kKinds;
}

Features make_features(const Scenario& scenario, const Setup& setup, const Context& context) {
  Features features;
  for (const FeatureKind& kind : feature_kinds()) {
    if (auto feature = kind.make(scenario, setup, context)) features.push_back(std::move(feature));
  }
  return features;
}

}  // namespace pgstatsim
