#pragma once

#include "models/feature.h"

namespace pgstatsim {

/// pg_stat_statements, from 9.3 to 18.
FeatureKind stat_statements_kind();

}  // namespace pgstatsim
