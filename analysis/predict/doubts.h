#pragma once

#include "analysis/predict/anchor.h"
#include "analysis/predict/interval.h"

namespace pgstatsim {

/// Widens the interval of `tps_ratio` by what the inputs leave open: the other readings of a
/// measured figure, and all that was inferred from an export or guessed.
Interval with_doubts(Interval interval, double tps_ratio, const Anchor& anchor,
                     const Scenario& scenario, const Context& context);

}  // namespace pgstatsim
