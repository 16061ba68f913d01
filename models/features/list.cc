#include "models/features/list.h"

#include "models/feature/feature.h"

namespace pgstatsim {

const std::vector<FeatureKind>& feature_kinds() {
  static const std::vector<FeatureKind> kKinds = [] {
    std::vector<FeatureKind> kinds;
    kinds.reserve(kFeatureKinds.size());
    for (const auto describe : kFeatureKinds) kinds.push_back(describe());
    return kinds;
  }();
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
