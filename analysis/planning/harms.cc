#include "analysis/planning/harms.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/planning/junk.h"
#include "analysis/planning/time_shares.h"
#include "models/features/stat_statements/module/accounts.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/features/stat_statements/module/symptoms.h"

namespace pgstatsim::planning {
namespace {

constexpr double kNotableTimePct = 2;

/// Every server pays a few percent for having statistics at all.
constexpr double kNotableBookkeepingPct = 12;
constexpr double kNotableClocksPct = 3;

/// A budget below this would make every server's sampling error notable.
constexpr double kLeastNotableTimePct = 0.1;

/// On an idle server even a quick scrape is much of all the time, so it must also keep so many
/// backends busy or waiting.
constexpr double kNotableReadingBackends = 0.05;

/// For a pause that comes at least so often.
constexpr double kNotablePauseMs = 25;
constexpr double kFrequentPauseS = 3600;

constexpr double kNotableScrapeMs = 1000;
constexpr double kNotableScrapeMemoryBytes = 100e6;
constexpr double kNotableTextFileBytes = 250e6;

/// A full table of short texts just exceeds the default work_mem, which is no incident.
constexpr double kNotableSpillBytes = 16e6;
constexpr double kNotableSpillBytesPerDay = 5e9;

constexpr double kNotableJunkPct = 50;

/// Of the queries that ran once, the share that no scrape sees.
constexpr double kNotableUnseenPct = 10;

/// Shares of a whole cannot grow as times and sizes do, so their severity is capped at this.
constexpr double kSeverityOfLosingAll = 3;

double severity_of(const Pause& pause, const Budget& budget) {
  if (budget.pause_ms) return pause.ms / std::max(*budget.pause_ms, 1e-9);
  const double rarity = std::max(pause.every_s.value_or(0) / kFrequentPauseS, 1.0);
  return pause.ms / kNotablePauseMs / std::sqrt(rarity);
}

void add_time(const Prediction& prediction, const Budget& budget, std::vector<Harm>& harms) {
  const double notable_pct =
      std::clamp(budget.loss_pct.value_or(kNotableTimePct), kLeastNotableTimePct, kNotableTimePct);
  const double load_share =
      figure_of(prediction, figures::kTps) / figure_of(prediction, figures::kCapacityTps);
  const double reading_backends = prediction.time_us.at(std::string(pgss::kReaders.name)) *
                                  figure_of(prediction, figures::kTps) / 1e6;
  const auto add = [&](std::string_view name, Whole whole, bool counts) {
    for (const TimeShare& share : time_shares(prediction, whole)) {
      double severity =
          share.cause == "bookkeeping"
              ? std::max(share.pct / kNotableBookkeepingPct, share.clocks_pct / kNotableClocksPct)
              : share.pct / notable_pct;
      if (share.cause == pgss::kReaders.name)
        severity = std::min(severity, reading_backends / kNotableReadingBackends);
      harms.push_back({.name = name,
                       .cause = share.cause,
                       .unit = "%",
                       .value = share.pct,
                       .severity = counts ? severity : 0});
    }
  };
  add("throughput", Whole::kThroughputAtFullLoad, load_share >= kNearCapacityShare);
  add("time", Whole::kTimeAtThisLoad, load_share < 1);
}

void add_scrapes(const Prediction& prediction, std::vector<Harm>& harms) {
  using namespace figures;
  const double per_s = figure_of(prediction, kScrapesPerS);
  const auto add = [&](std::string_view name, std::string_view unit, const Figure& figure,
                       double notable_value) {
    const double value = per_s > 0 ? figure_of(prediction, figure) : 0;
    harms.push_back({.name = name,
                     .cause = "readers",
                     .unit = unit,
                     .value = value,
                     .severity = value / notable_value,
                     .every_s = per_s > 0 ? std::optional(1 / per_s) : std::nullopt});
  };
  add("scrape_time", "ms", kScrapeMs, kNotableScrapeMs);
  add("scrape_memory", "bytes", kScrapeMemoryBytes, kNotableScrapeMemoryBytes);
  add("scrape_spill", "bytes a day", kScrapeTempBytesPerDay, kNotableSpillBytesPerDay);
  if (figure_of(prediction, kScrapeTempBytes) < kNotableSpillBytes) {
    harms.back().severity = std::min(harms.back().severity,
                                     figure_of(prediction, kScrapeTempBytes) / kNotableSpillBytes);
  }
}

void add_text_file(const Scenario& scenario, bool is_changed, const Prediction& prediction,
                   std::vector<Harm>& harms) {
  const double predicted = figure_of(prediction, figures::kTextFilePeakBytes);
  const double seen =
      is_changed ? 0 : scenario.given_number(parameters::kObservedTextFileBytes).value_or(0);
  const double bytes = std::max(predicted, seen);
  harms.push_back({.name = "text_file",
                   .cause = "compaction",
                   .unit = "bytes",
                   .value = bytes,
                   .severity = bytes / kNotableTextFileBytes,
                   .is_read = seen >= kNotableTextFileBytes});
}

void add_lost_statistics(const WhatIf& server, const Overrides& changes,
                         const Prediction& prediction, std::vector<Harm>& harms) {
  const Scenario scenario = server.scenario().changed_by(changes);
  const double junk = junk_pct(server, changes);
  harms.push_back({.name = "junk",
                   .cause = "eviction",
                   .unit = "%",
                   .value = junk,
                   .severity = junk / kNotableJunkPct,
                   .is_read = true});
  const double interval_s =
      scenario.given_number(parameters::kScrapeIntervalS).value_or(kUsualScrapeIntervalS);
  // A rate of deallocs alone is no harm. An export shows that somebody uses the view.
  const bool is_read = scenario.has(parameters::kScrapeIntervalS) || server.exported();
  const double life_s = is_read ? figure_of(prediction, figures::kRareQueryLifeS) : 0;
  const double unseen_pct = life_s > 0 ? 100 * std::max(1 - (life_s / interval_s), 0.0) : 0;
  const double beyond = (unseen_pct - kNotableUnseenPct) / (100 - kNotableUnseenPct);
  harms.push_back({.name = "lost_queries",
                   .cause = "eviction",
                   .unit = "%",
                   .value = unseen_pct,
                   .severity = beyond < 0 ? unseen_pct / kNotableUnseenPct
                                          : std::lerp(1.0, kSeverityOfLosingAll, beyond),
                   .every_s = interval_s});
}

}  // namespace

std::vector<Harm> harms_of(const WhatIf& server, const Overrides& changes,
                           const Prediction& prediction, const Budget& budget) {
  std::vector<Harm> harms;
  add_time(prediction, budget, harms);
  for (const Pause& pause : pauses_of(prediction)) {
    harms.push_back({.name = "pause",
                     .cause = pause.cause,
                     .unit = "ms",
                     .value = pause.ms,
                     .severity = severity_of(pause, budget),
                     .every_s = pause.every_s});
  }
  add_scrapes(prediction, harms);
  add_text_file(server.scenario(), !changes.empty(), prediction, harms);
  add_lost_statistics(server, changes, prediction, harms);
  return harms;
}

std::vector<Harm> notable(std::vector<Harm> harms) {
  std::erase_if(harms, std::not_fn(&Harm::is_notable));
  std::ranges::stable_sort(harms, std::greater{}, &Harm::severity);
  return harms;
}

double total_severity(const std::vector<Harm>& harms) {
  double sum = 0;
  for (const Harm& harm : harms) sum += harm.severity;
  return sum;
}

double pause_severity(const Prediction& prediction, const Budget& budget) {
  double worst = 0;
  for (const Pause& pause : pauses_of(prediction))
    worst = std::max(worst, severity_of(pause, budget));
  return worst;
}

}  // namespace pgstatsim::planning
