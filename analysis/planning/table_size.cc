#include "analysis/planning/table_size.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "models/features/stat_statements/module/parameters.h"

namespace pgstatsim::planning {
namespace {

constexpr int kMostConfirmations = 5;

Overrides with_max(int max) { return {{"max", std::to_string(max)}}; }

/// The next number of two significant digits.
int next_max(int max) {
  int step = 1;
  while (max >= 100 * step) step *= 10;
  return ((max / step) + 1) * step;
}

}  // namespace

std::vector<TableSize> scan_table_sizes(const WhatIf& server) {
  std::vector<TableSize> scan;
  for (int decade = 10; decade < parameters::kMax.max; decade *= 10) {
    for (const int digits : {10, 15, 20, 30, 50, 70}) {
      const int max = digits * decade;
      if (max > parameters::kMax.max) break;
      scan.push_back({.max = max, .prediction = {}});
    }
  }
  parallel_for(scan.size(), server.context().check_interrupt, [&](std::size_t index) {
    scan[index].prediction = server.estimated(with_max(scan[index].max));
  });
  return scan;
}

std::optional<TableSize> smallest_max_within(const WhatIf& server,
                                             const std::vector<TableSize>& scan, double loss_pct,
                                             std::optional<double> pause_ms) {
  // What the scenario's model has shown more than the analytic one, at the last size tried.
  double extra_loss_pct = 0;
  double pause_factor = 1;
  const auto meets = [&](const Prediction& prediction, double extra_pct, double factor) {
    return figure_of(prediction, figures::kCapacityLossPct) + extra_pct <= loss_pct &&
           (!pause_ms || factor * longest_pause(prediction).ms <= *pause_ms);
  };
  const auto seems_to_meet = [&](const Prediction& estimate) {
    return meets(estimate, extra_loss_pct, pause_factor);
  };

  int tried = 0;
  for (int confirmation = 0; confirmation < kMostConfirmations; ++confirmation) {
    const auto found = std::ranges::find_if(scan, [&](const TableSize& size) {
      return size.max > tried && seems_to_meet(size.prediction);
    });
    if (found == scan.end()) break;
    int max = found == scan.begin() ? found->max : next_max(std::max(std::prev(found)->max, tried));
    while (max < found->max && !seems_to_meet(server.estimated(with_max(max)))) max = next_max(max);

    Prediction prediction = server.predicted(with_max(max));
    if (meets(prediction, 0, 1)) return TableSize{.max = max, .prediction = std::move(prediction)};
    const Prediction estimate = server.estimated(with_max(max));
    extra_loss_pct = figure_of(prediction, figures::kCapacityLossPct) -
                     figure_of(estimate, figures::kCapacityLossPct);
    pause_factor = (longest_pause(prediction).ms + 1e-9) / (longest_pause(estimate).ms + 1e-9);
    tried = max;
  }
  return std::nullopt;
}

}  // namespace pgstatsim::planning
