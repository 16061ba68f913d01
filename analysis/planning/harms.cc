#include "analysis/planning/harms.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "analysis/planning/junk.h"
#include "analysis/planning/time_shares.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/features/stat_statements/module/symptoms.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::planning {
namespace {

constexpr double kNotableTimePct = 2;

/// Every server pays a few percent for having statistics at all.
constexpr double kNotableBookkeepingPct = 12;
constexpr double kNotableClocksPct = 3;

/// Other monitoring was turned on for what it shows, and may take more than a fault of the module.
constexpr double kNotableMonitorPct = 5;
constexpr double kSeverityWithinBudget = 0.9;
constexpr double kNotableLogBytesPerDay = 20e9;

/// A budget below this would make every server's sampling error notable.
constexpr double kLeastNotableTimePct = 0.1;

/// On an idle server anything is much of all the time, so a cause must also keep so many backends
/// busy or waiting. An agent's own backend is nobody else's time, so it takes more of that.
constexpr double kNotableBackends = 0.001;
constexpr double kNotableReadingBackends = 0.05;

/// For a pause that comes at least so often.
constexpr double kNotablePauseMs = 25;
constexpr double kFrequentPauseS = 3600;

constexpr double kNotableScrapeMs = 1000;
constexpr double kNotableScrapeMemoryBytes = 100e6;
constexpr double kNotableTextFileBytes = 250e6;
constexpr double kNotableLeftoverBytes = 100e6;

/// The peak of the file is predicted to within this factor.
constexpr double kDoubtOfThePeak = 3;

/// A full table of short texts just exceeds the default work_mem, which is no incident.
constexpr double kNotableSpillBytes = 16e6;
constexpr double kNotableSpillBytesPerDay = 5e9;

constexpr double kNotableJunkPct = 50;

/// Junk that comes so slowly that a rare query stays this long pushes out nothing that is missed.
constexpr double kAmpleLifeS = 30 * kSecondsPerDay;

/// Of the queries that ran once, the share that no scrape sees.
constexpr double kNotableUnseenPct = 10;

/// Shares of a whole cannot grow as times and sizes do, so their severity is capped at this.
constexpr double kSeverityOfLosingAll = 3;

double severity_of(const Pause& pause, const Budget& budget) {
  if (budget.pause_ms) return pause.ms / std::max(*budget.pause_ms, 1e-9);
  const double rarity = std::max(pause.every_s.value_or(0) / kFrequentPauseS, 1.0);
  return pause.ms / kNotablePauseMs / std::sqrt(rarity);
}

Harm harm_of(const Pause& pause, const Budget& budget) {
  return {.name = "pause",
          .cause = pause.cause,
          .unit = "ms",
          .value = pause.ms,
          .severity = severity_of(pause, budget),
          .every_s = pause.every_s};
}

/// Says how much a share of the time counts.
class TimeHarms {
 public:
  TimeHarms(const Prediction& prediction, const Budget& budget)
      : notable_pct(std::clamp(budget.loss_pct.value_or(kNotableTimePct), kLeastNotableTimePct,
                               kNotableTimePct)),
        load_share_(figure_of(prediction, figures::kTps) /
                    figure_of(prediction, figures::kCapacityTps)) {
    for (const auto& [cause, time_us] : prediction.time_us)
      backends_ += time_us * figure_of(prediction, figures::kTps) / 1e6;
  }

  /// `severity` is what it would be at a load that makes it count.
  Harm harm(Whole whole, std::string_view cause, double pct, double severity) const {
    const bool is_at_this_load = whole == Whole::kTimeAtThisLoad;
    if (is_at_this_load) {
      const double least = cause == "readers" ? kNotableReadingBackends : kNotableBackends;
      if (const double part = backends_ * pct / 100 / least; part < 1)
        severity = std::min(severity, part);
    }
    const bool counts = is_at_this_load ? load_share_ < 1 : load_share_ >= kNearCapacityShare;
    return {.name = is_at_this_load ? "time" : "throughput",
            .cause = cause,
            .unit = "%",
            .value = pct,
            .severity = counts ? severity : 0};
  }

  double notable_pct;

 private:
  double load_share_;
  double backends_ = 0;
};

constexpr std::array kWholes{Whole::kThroughputAtFullLoad, Whole::kTimeAtThisLoad};

void add_time(const Prediction& prediction, const Budget& budget, std::vector<Harm>& harms) {
  const TimeHarms time(prediction, budget);
  for (const Whole whole : kWholes) {
    for (const TimeShare& share : time_shares(prediction, whole)) {
      const double severity =
          share.cause == "bookkeeping"
              ? std::max(share.pct / kNotableBookkeepingPct, share.clocks_pct / kNotableClocksPct)
              : share.pct / time.notable_pct;
      harms.push_back(time.harm(whole, share.cause, share.pct, severity));
    }
  }
}

/// A budget is for the capacity that all features take together, at whatever load the server runs.
double severity_within(double budget_pct, double notable_pct, const BillLine& line,
                       const Prediction& prediction) {
  const double excess_pct = figure_of(prediction, figures::kCapacityLossPct) - budget_pct;
  const double severity = line.loss_points / notable_pct;
  if (excess_pct <= 0) return std::min(severity, kSeverityWithinBudget);
  return line.loss_points >= excess_pct ? std::max(severity, 1 + (severity / 100)) : severity;
}

void add_monitor(std::string_view name, const Prediction& prediction, const Budget& budget,
                 std::vector<Harm>& harms) {
  const BillLine line = bill_line(prediction, name);
  const TimeHarms time(prediction, budget);
  for (const Whole whole : kWholes) {
    const double pct = pct_of(line, prediction, whole);
    Harm& harm = harms.emplace_back(time.harm(whole, name, pct, pct / kNotableMonitorPct));
    if (!budget.loss_pct) continue;
    harm.severity = whole == Whole::kTimeAtThisLoad
                        ? 0
                        : severity_within(*budget.loss_pct, time.notable_pct, line, prediction);
  }
  harms.push_back(harm_of(
      {.cause = name,
       .ms = line.longest_pause_ms,
       .every_s = line.pauses_per_s > 0 ? std::optional(1 / line.pauses_per_s) : std::nullopt},
      budget));
  // A flood of log lines takes time too, which then says how bad it is.
  const double volumes = line.written_bytes_per_day / kNotableLogBytesPerDay;
  harms.push_back({.name = "log_volume",
                   .cause = name,
                   .unit = "bytes a day",
                   .value = line.written_bytes_per_day,
                   .severity = volumes <= 1 ? volumes : 1 + std::log10(volumes)});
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

/// What the user or the export says that the file holds now.
double seen_text_bytes(const WhatIf& server) {
  using namespace parameters;
  const Scenario& scenario = server.scenario();
  // An upgrade starts with an empty file, and a rewrite is asked about for what comes after it.
  const bool is_upgraded =
      scenario.has(kExportVersion) && scenario.text(kExportVersion) != scenario.text(kPgVersion);
  if (is_upgraded || scenario.has(kRewritten) || !scenario.is_on(kPreload)) return 0;
  double bytes = 0;
  if (server.exported()) {
    for (const ExportedEntry& row : server.rows()) bytes += row.text_bytes.value_or(0);
  }
  return std::max(bytes, scenario.given_number(kObservedTextFileBytes).value_or(0));
}

void add_text_file(const WhatIf& server, const Prediction& prediction, std::vector<Harm>& harms) {
  const double peak = figure_of(prediction, figures::kTextFilePeakBytes);
  const double seen = seen_text_bytes(server);
  harms.push_back({.name = "text_file",
                   .cause = "compaction",
                   .unit = "bytes",
                   .value = peak,
                   .severity = peak / kNotableTextFileBytes,
                   .is_read = seen >= kNotableTextFileBytes});
  const double leftover = seen > kDoubtOfThePeak * peak ? seen - peak : 0;
  harms.push_back({.name = kLeftoverTexts,
                   .cause = "compaction",
                   .unit = "bytes",
                   .value = leftover,
                   .severity = leftover / kNotableLeftoverBytes,
                   .is_read = true});
}

void add_lost_statistics(const WhatIf& server, const Overrides& changes,
                         const Prediction& prediction, std::vector<Harm>& harms) {
  const Scenario scenario = server.scenario().changed_by(changes);
  const bool is_slow = figure_of(prediction, figures::kRareQueryLifeS) > kAmpleLifeS;
  const double junk = is_slow ? 0 : junk_pct(server, scenario);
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
    harms.push_back(harm_of(pause, budget));
  }
  add_scrapes(prediction, harms);
  add_text_file(server, prediction, harms);
  add_lost_statistics(server, changes, prediction, harms);
  for (const Monitor& monitor : server.monitors())
    add_monitor(monitor.name, prediction, budget, harms);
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
