#pragma once

#include "analysis/predict/full_load.h"

namespace pgstatsim {

struct Interval {
  double low = 0;
  double high = 0;
  bool is_near_collapse = false;  ///< `low` then stands for a hot entry that has collapsed.
};

/// The 90% interval of the true ratio of the candidate's throughput to the base's. It holds the
/// sampling error, the uncertainty of the fitted costs, and the model's own error.
Interval tps_ratio_interval(const FullLoad& full, double work_scale);

/// The same, reaching on to the collapse of a hot entry where one is near.
Interval interval_with_collapse(const FullLoad& full, double work_scale);

/// The standard deviation of the model's own error in the logarithm of such a ratio.
double log_ratio_error(const Configuration& candidate, double tps_ratio);

/// Whether a hot entry has.
bool has_collapsed(const Outcome& outcome);

/// What is left of `tps` if a hot entry collapses, where one is close enough to that.
std::optional<double> tps_if_collapsed(const Configuration& server, double work_scale, double tps);

}  // namespace pgstatsim
