#pragma once

#include <string>
#include <vector>

#include "analysis/predict/interval.h"

namespace pgstatsim {

/// Widens the interval of `full` by all that the features of its two servers have had to guess, one
/// guess at a time and by the analytic model. Adds a warning for each guess that matters.
Interval with_feature_doubts(Interval interval, const FullLoad& full, double work_scale,
                             const Scenario& scenario, const Context& context,
                             std::vector<std::string>& warnings);

}  // namespace pgstatsim
