#include "models/feature.h"

namespace pgstatsim {

// Each is a file in models/features. Their hooks run in this order.
FeatureKind query_jumble_kind();
FeatureKind stat_statements_kind();
FeatureKind stored_plans_kind();
FeatureKind cumulative_statistics_kind();
FeatureKind custom_feature_kind();
FeatureKind wal_kind();

const std::vector<FeatureKind>& feature_kinds() {
  static const std::vector<FeatureKind> kKinds{
      query_jumble_kind(),          stat_statements_kind(), stored_plans_kind(),
      cumulative_statistics_kind(), custom_feature_kind(),  wal_kind(),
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

Features make_bare_features(const Scenario& scenario, const Setup& setup) {
  Features features;
  for (const FeatureKind& kind : feature_kinds()) {
    if (kind.make_bare == nullptr) continue;
    if (auto feature = kind.make_bare(scenario, setup)) features.push_back(std::move(feature));
  }
  return features;
}

}  // namespace pgstatsim
