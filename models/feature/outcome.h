#pragma once

#include <optional>

#include "base/report.h"
#include "models/resources/usage.h"
#include "sim/histogram.h"

namespace pgstatsim {

/// How one server fares, by either model.
struct Outcome {
  double tps = 0;
  double relative_error = 0;  ///< The standard error of `tps` from sampling, as a share of it.
  Usage per_transaction;
  std::optional<sim::Histogram> transaction_latency = std::nullopt;  ///< The simulator's alone.
  Report report;
};

}  // namespace pgstatsim
