#include "analysis/predict/feature_doubts.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace pgstatsim {
namespace {

/// A guess matters if the ends of its range lie so far apart.
constexpr double kNotableDoubtPoints = 2;

std::vector<const Doubt*> doubts_of(const Configuration& server) {
  std::vector<const Doubt*> doubts;
  for (const auto& feature : server.features()) {
    std::ranges::copy(feature->doubts(), std::back_inserter(doubts));
  }
  return doubts;
}

}  // namespace

Interval with_feature_doubts(Interval interval, const FullLoad& full, double work_scale,
                             const Scenario& scenario, const Context& context,
                             std::vector<std::string>& warnings) {
  using enum Configuration::Side;
  const auto log_change = [&](Configuration::Side side, const Doubt* doubt, Guess guess) {
    const Configuration& likeliest = *(side == kBase ? full.base : full.candidate).configuration;
    if (std::ranges::count(doubts_of(likeliest), doubt) == 0) return 0.0;
    const Configuration varied(
        scenario, side, context, {},
        {.busy_connections = likeliest.setup().clients, .doubt = {doubt, guess}});
    return std::log(varied.analytic().tps(work_scale) / likeliest.analytic().tps(work_scale));
  };
  std::vector<const Doubt*> doubts = doubts_of(*full.candidate.configuration);
  std::ranges::copy(doubts_of(*full.base.configuration), std::back_inserter(doubts));
  std::ranges::sort(doubts, {}, &Doubt::name);
  doubts.erase(std::ranges::unique(doubts).begin(), doubts.end());

  const double ratio = full.tps_ratio();
  for (const Doubt* doubt : doubts) {
    const auto at = [&](Guess guess) {
      return log_change(kCandidate, doubt, guess) - log_change(kBase, doubt, guess);
    };
    const auto [down, up] = std::minmax({at(Guess::kMild), at(Guess::kHarsh), 0.0});
    interval = widened(interval, ratio, down, up);
    if (100 * ratio * (std::exp(up) - std::exp(down)) >= kNotableDoubtPoints) {
      warnings.emplace_back(doubt->warning);
    }
  }
  return interval;
}

}  // namespace pgstatsim
