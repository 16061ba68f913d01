#pragma once

#include "analysis/predict/configuration.h"

namespace pgstatsim {

struct Interval {
  double low = 0;
  double high = 0;
  bool is_near_collapse = false;  ///< `low` then stands for a hot entry that has collapsed.
};

/// The 90% interval of the true ratio of the candidate's throughput to the base's. It holds the
/// sampling error, the uncertainty of the fitted costs, and the model's own error.
Interval tps_ratio_interval(const Configuration& base, const Outcome& base_outcome,
                            const Configuration& candidate, const Outcome& candidate_outcome,
                            double work_scale);

}  // namespace pgstatsim
