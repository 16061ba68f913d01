#pragma once

#include "analysis/noise/estimate.h"

namespace pgstatsim::noise {

/// The two-sided p-value of Wilcoxon's signed-rank test for pairs, or else of Mann and Whitney's
/// test. It is exact, ties included, for up to 60 values; beyond, the normal approximation.
double rank_p_value(const Samples& samples);

}  // namespace pgstatsim::noise
