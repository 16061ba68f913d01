#pragma once

#include "models/feature.h"

namespace pgstatsim {

/// Computing a query id after parse analysis: the module's job up to 13, and the core's since.
FeatureKind query_jumble_kind();

}  // namespace pgstatsim
