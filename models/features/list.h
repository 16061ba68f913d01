#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include "models/feature/feature.h"

namespace pgstatsim {

/// Every feature, in the order in which their steps run.
const std::vector<FeatureRecord>& feature_records();

/// `first`, then what each feature declares as its `member`, then `last`. None comes twice.
template <typename List>
List with_those_of_features(std::type_identity_t<List> first, List FeatureRecord::* member,
                            const std::type_identity_t<List>& last = {}) {
  const auto append = [&first](const List& more) {
    for (const auto* item : more) {
      if (std::ranges::count(first, item) == 0) first.push_back(item);
    }
  };
  for (const FeatureRecord& record : feature_records()) append(record.*member);
  append(last);
  return first;
}

}  // namespace pgstatsim
