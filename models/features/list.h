#pragma once

#include <array>

#include "models/feature/feature.h"

namespace pgstatsim {

FeatureKind query_jumble_kind();
FeatureKind stat_statements_kind();
FeatureKind stored_plans_kind();
FeatureKind cumulative_statistics_kind();
FeatureKind custom_feature_kind();
FeatureKind wal_kind();

/// Each is a file in this folder. Their hooks run in this order.
inline constexpr std::array kFeatureKinds{query_jumble_kind,   stat_statements_kind,
                                          stored_plans_kind,   cumulative_statistics_kind,
                                          custom_feature_kind, wal_kind};

}  // namespace pgstatsim
