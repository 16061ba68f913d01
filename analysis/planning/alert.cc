#include "analysis/planning/alert.h"

#include <algorithm>
#include <cmath>

#include "analysis/planning/time_shares.h"
#include "base/roots.h"
#include "base/wording.h"
#include "models/features/stat_statements/report/figures.h"

namespace pgstatsim::planning {
namespace {

constexpr double kLogLeastRatio = -16;
constexpr double kLogTolerance = 1e-3;

double loss_of(const Prediction& prediction) {
  return figure_of(prediction, figures::kCapacityLossPct);
}

/// For evictions that no share of new queries describes, their cost is taken to be proportional.
double share_within_budget(const Prediction& prediction, double loss_pct) {
  double of_evictions_pct = 0;
  for (const TimeShare& share : time_shares(prediction, Whole::kThroughputAtFullLoad)) {
    if (share.cause == "eviction" || share.cause == "compaction") of_evictions_pct += share.pct;
  }
  const double excess_pct = loss_of(prediction) - loss_pct;
  return excess_pct < of_evictions_pct ? 1 - (excess_pct / of_evictions_pct) : 0;
}

}  // namespace

std::optional<double> alert_deallocs_per_s(const WhatIf& server, double loss_pct) {
  const auto with_ratio = [&](double ratio) {
    return server.estimated({{"distinct_ratio", exact_number(ratio)}});
  };
  if (const Prediction calm = with_ratio(0); loss_of(calm) >= loss_pct) {
    return figure_of(calm, figures::kDeallocsPerS) * share_within_budget(calm, loss_pct);
  }
  if (loss_of(with_ratio(1)) < loss_pct) return std::nullopt;
  const auto excess = [&](double log_ratio) {
    return loss_of(with_ratio(std::exp(log_ratio))) - loss_pct;
  };
  const double ratio = std::exp(find_root(excess, kLogLeastRatio, 0, kLogTolerance));
  return figure_of(with_ratio(ratio), figures::kDeallocsPerS);
}

}  // namespace pgstatsim::planning
