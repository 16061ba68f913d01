#pragma once

#include <optional>

#include "base/report.h"
#include "models/accounts/counts.h"
#include "models/accounts/usage.h"
#include "sim/histogram.h"

namespace pgstatsim {

/// How one server fares, by either model.
struct Outcome {
  double tps = 0;
  double relative_error = 0;  ///< The standard error of `tps` from sampling, as a share of it.
  double simulated_statements = 0;  ///< In a steady state, without those of the warm-up.
  Usage per_transaction;
  Counts counts_per_transaction;
  std::optional<sim::Histogram> transaction_latency = std::nullopt;  ///< The simulator's alone.
  Report report;

  double per_s(const Counter& counter) const { return tps * counts_per_transaction.of(counter); }

  /// Changes the throughput, and with it each figure that scales so.
  void scale_throughput(double factor) {
    tps *= factor;
    report.scale_throughput(factor);
  }
};

}  // namespace pgstatsim
