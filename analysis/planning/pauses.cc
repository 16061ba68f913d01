#include "analysis/planning/pauses.h"

#include <algorithm>

namespace pgstatsim::planning {
namespace {

constexpr double kHourlyPerS = 1.0 / 3600;

double pause_if_hourly(const Prediction& prediction, const Figure& per_s, const Figure& pause_ms) {
  return figure_of(prediction, per_s) >= kHourlyPerS ? figure_of(prediction, pause_ms) : 0;
}

}  // namespace

double eviction_pause_ms(const Prediction& prediction) {
  return pause_if_hourly(prediction, figures::kDeallocsPerS, figures::kEvictionPauseMs);
}

double compaction_pause_ms(const Prediction& prediction) {
  return pause_if_hourly(prediction, figures::kCompactionsPerS, figures::kCompactionPauseMs);
}

double scrape_stall_ms(const Prediction& prediction) {
  return pause_if_hourly(prediction, figures::kScrapesPerS, figures::kScrapeStallMs);
}

double longest_pause_ms(const Prediction& prediction) {
  return std::max({eviction_pause_ms(prediction), compaction_pause_ms(prediction),
                   scrape_stall_ms(prediction)});
}

}  // namespace pgstatsim::planning
