#pragma once

#include "models/features/monitoring/shared/statements.h"

namespace pgstatsim::monitoring {

inline constexpr Doubt kDurationsDoubt{
    .name = "durations",
    .warning =
        "many statements take about as long as a threshold of the log, so the share that is logged "
        "is rough; compare log_messages_per_s with the lines of the server's log"};

/// How long a step of a statement takes by the clock. It is taken to be log-normal.
class Duration {
 public:
  /// As the view has timed it, with its spread, or else from the own work.
  static Duration of_execution(const Call& call, const Setup& setup);
  static Duration of_own_work(double mean_ns, const Setup& setup);

  Duration operator+(const Duration& other) const {
    return {mean_ns_ + other.mean_ns_, variance_ns2_ + other.variance_ns2_};
  }

  /// Of the calls, those that take so long or longer. A negative threshold is off.
  double share_from(double threshold_ms) const;

 private:
  Duration(double mean_ns, double variance_ns2) : mean_ns_(mean_ns), variance_ns2_(variance_ns2) {}

  double mean_ns_;
  double variance_ns2_;
};

}  // namespace pgstatsim::monitoring
