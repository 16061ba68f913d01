#include "analysis/planning/pauses.h"

#include <algorithm>

namespace pgstatsim::planning {
namespace {

constexpr double kHourlyPerS = 1.0 / 3600;

double pause_if_hourly(const Prediction& prediction, const std::string& rate_name,
                       const std::string& pause_name) {
  return figure_of(prediction, rate_name) >= kHourlyPerS ? figure_of(prediction, pause_name) : 0;
}

}  // namespace

double figure_of(const Prediction& prediction, const std::string& name) {
  const auto found = prediction.figures.find(name);
  return found == prediction.figures.end() ? 0 : found->second;
}

double eviction_pause_ms(const Prediction& prediction) {
  return pause_if_hourly(prediction, "deallocs_per_s", "eviction_pause_ms");
}

double compaction_pause_ms(const Prediction& prediction) {
  return pause_if_hourly(prediction, "compactions_per_s", "compaction_pause_ms");
}

double scrape_stall_ms(const Prediction& prediction) {
  return pause_if_hourly(prediction, "scrapes_per_s", "scrape_stall_ms");
}

double longest_pause_ms(const Prediction& prediction) {
  return std::max({eviction_pause_ms(prediction), compaction_pause_ms(prediction),
                   scrape_stall_ms(prediction)});
}

}  // namespace pgstatsim::planning
