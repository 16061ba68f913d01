#include "analysis/predict/feature_doubts.h"

#include <algorithm>
#include <cmath>

namespace pgstatsim {
namespace {

/// A guess matters if the ends of its range lie so far apart.
constexpr double kNotableDoubtPoints = 2;

std::vector<const Doubt*> doubts_of(const FullLoad& full) {
  std::vector<const Doubt*> doubts;
  for (const FullLoad::Server* server : {&full.candidate, &full.base}) {
    for (const auto& feature : server->configuration->features()) {
      for (const Doubt* doubt : feature->doubts()) {
        if (std::ranges::count(doubts, doubt) == 0) doubts.push_back(doubt);
      }
    }
  }
  return doubts;
}

}  // namespace

Interval with_feature_doubts(Interval interval, const FullLoad& full, double work_scale,
                             const Scenario& scenario, const Context& context,
                             std::vector<std::string>& warnings) {
  const std::vector<const Doubt*> doubts = doubts_of(full);
  if (doubts.empty()) return interval;
  const auto log_ratio = [&](const Doubt* doubt, Guess guess) {
    const auto tps = [&](Configuration::Side side, const FullLoad::Server& like) {
      const Variation variation{.busy_connections = like.configuration->setup().clients,
                                .doubt = {doubt, guess}};
      return Configuration(scenario, side, context, {}, variation).analytic().tps(work_scale);
    };
    return std::log(tps(Configuration::Side::kCandidate, full.candidate) /
                    tps(Configuration::Side::kBase, full.base));
  };
  const double ratio = full.tps_ratio();
  const double likeliest = log_ratio(nullptr, Guess::kLikeliest);
  for (const Doubt* doubt : doubts) {
    const auto [down, up] = std::minmax({log_ratio(doubt, Guess::kMild) - likeliest,
                                         log_ratio(doubt, Guess::kHarsh) - likeliest, 0.0});
    interval = widened(interval, ratio, down, up);
    if (100 * ratio * (std::exp(up) - std::exp(down)) >= kNotableDoubtPoints) {
      warnings.emplace_back(doubt->warning);
    }
  }
  return interval;
}

}  // namespace pgstatsim
