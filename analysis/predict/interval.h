#pragma once

#include "analysis/predict/full_load.h"

namespace pgstatsim {

struct Interval {
  double low = 0;
  double high = 0;
};

/// The 90% interval of the true ratio of the candidate's throughput to the base's. It holds the
/// sampling error, the uncertainty of the fitted costs, and the model's own error.
Interval tps_ratio_interval(const FullLoad& full, double work_scale);

/// The same, and what the error in a hot spinlock's time does where that may collapse.
Interval interval_with_collapse(const FullLoad& full, double work_scale);

/// The standard deviation of the model's own error in the logarithm of such a ratio.
double log_ratio_error(const Configuration& candidate, double tps_ratio);

/// Whether a hot entry has collapsed.
bool has_collapsed(const Outcome& outcome);

/// The upper end of the 90% interval of that time, over its estimate.
double slowest_hand_over_factor(const Configuration& server);

/// Of a server's hottest spinlock, at full load.
struct Collapse {
  double time_share = 0;
  double risk = 0;  ///< The chance that the true share is over a half.
};

Collapse collapse_of(const Configuration& server, double work_scale);

/// Once wait shares have shown a server's state, the other state is no longer in doubt.
inline Interval interval_of(const FullLoad& full, double work_scale, bool is_state_known) {
  return (is_state_known ? tps_ratio_interval : interval_with_collapse)(full, work_scale);
}

/// By an error that is independent of those in it. Together they make no loss a gain.
Interval widened(const Interval& interval, double tps_ratio, double log_down, double log_up);

}  // namespace pgstatsim
