#include "analysis/planning/pauses.h"

#include <algorithm>

namespace pgstatsim::planning {

std::vector<Pause> pauses_of(const Prediction& prediction) {
  using namespace figures;
  const auto pause = [&](std::string_view cause, const Figure& per_s, const Figure& ms) {
    if (figure_of(prediction, per_s) < kRarestPausePerS || figure_of(prediction, ms) == 0)
      return Pause{.cause = cause};
    return Pause{.cause = cause,
                 .ms = figure_of(prediction, ms),
                 .every_s = 1 / figure_of(prediction, per_s)};
  };
  const auto shorter = [](const Pause& one, const Pause& other) { return one.ms < other.ms; };
  // A reset empties the text file under the lock, as a compaction does.
  return {pause("eviction", kDeallocsPerS, kEvictionPauseMs),
          std::max(pause("compaction", kCompactionsPerS, kCompactionPauseMs),
                   pause("compaction", kResetsPerS, kResetPauseMs), shorter),
          pause("readers", kScrapesPerS, kScrapeStallMs)};
}

Pause longest_pause(const Prediction& prediction) {
  return std::ranges::max(pauses_of(prediction), {}, &Pause::ms);
}

}  // namespace pgstatsim::planning
