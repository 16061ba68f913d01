#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/planning/remedies.h"
#include "base/parallel.h"

namespace pgstatsim::planning {
namespace {

/// Smaller gains drown in the sampling error.
constexpr double kLeastGainPct = 0.5;
constexpr double kLeastCutShare = 0.15;
constexpr double kLeastCutOfMisses = 0.05;

/// Fewer clients also speed up the statements' own work, which is none of the module's doing.
double gain_pct(const Prediction& now, const Prediction& changed) {
  const double of_capacity =
      figure_of(changed, figures::kCapacityTps) / figure_of(now, figures::kCapacityTps);
  const double of_kept_share = (100 - figure_of(changed, figures::kCapacityLossPct)) /
                               (100 - figure_of(now, figures::kCapacityLossPct));
  return 100 * (std::min(of_capacity, of_kept_share) - 1);
}

}  // namespace

std::vector<Remedy> rank_remedies(std::vector<Remedy> remedies, const WhatIf& server,
                                  const Prediction& now, const Finding& worst,
                                  const Budget& budget) {
  parallel_for(remedies.size(), server.context().check_interrupt,
               [&](std::size_t index, const InterruptCheck& check_interrupt) {
                 Context own = server.context();
                 own.check_interrupt = check_interrupt;
                 Remedy& remedy = remedies[index];
                 remedy.prediction = server.predicted(remedy.changes, own);
                 remedy.capacity_gain_pct = gain_pct(now, remedy.prediction);
               });

  const auto pause_cut = [&](const Remedy& remedy) {
    const double cut = 1 - (longest_pause_ms(remedy.prediction) / (longest_pause_ms(now) + 1e-9));
    return longest_pause_ms(now) >= notable_pause_ms(budget) && cut >= kLeastCutShare ? cut : 0;
  };
  std::erase_if(remedies, [&](const Remedy& remedy) {
    const bool cuts_misses = figure_of(remedy.prediction, figures::kMissRatio) <
                             (1 - kLeastCutOfMisses) * figure_of(now, figures::kMissRatio);
    return remedy.capacity_gain_pct < (cuts_misses ? 0 : kLeastGainPct) && pause_cut(remedy) == 0;
  });
  std::ranges::stable_sort(remedies, std::greater{}, [&](const Remedy& remedy) {
    // Pauses that are cut about equally leave it to the throughput.
    return std::pair{worst.is_pause_worse ? std::round(10 * pause_cut(remedy)) : 0,
                     remedy.capacity_gain_pct};
  });
  return remedies;
}

}  // namespace pgstatsim::planning
