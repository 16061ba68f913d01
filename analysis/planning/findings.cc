#include "analysis/planning/findings.h"

#include <algorithm>
#include <functional>

#include "analysis/planning/pauses.h"

namespace pgstatsim::planning {
namespace {

constexpr double kNotableTimePct = 2;
constexpr double kNotablePauseMs = 25;

/// Every server pays a few percent for having statistics at all.
constexpr double kNotableBookkeepingPct = 12;
constexpr double kNotableClocksPct = 3;

/// Below capacity nothing is lost, and the harm is the time that is added.
std::map<std::string, double> shares_pct(const Prediction& prediction) {
  if (figure_of(prediction, "tps") >= figure_of(prediction, "capacity_tps")) {
    return prediction.loss_points;
  }
  double total_us = 0;
  for (const auto& [cause, time_us] : prediction.time_us) total_us += time_us;
  std::map<std::string, double> shares = prediction.time_us;
  for (auto& [cause, share] : shares) share *= 100 / total_us;
  return shares;
}

}  // namespace

double notable_pause_ms(const Budget& budget) { return budget.pause_ms.value_or(kNotablePauseMs); }

std::vector<Finding> find_causes(const Prediction& prediction, const Budget& budget) {
  std::map<std::string, double> pct = shares_pct(prediction);
  // A compaction stops everybody. All other waits for the lock are behind insertions.
  const double waits_in_compactions =
      std::min(pct["lwlock_waits"], pct["compaction"] * (figure_of(prediction, "cores") - 1));
  const double churn_pct = pct["insertions"] + pct["text_writes"] + pct["eviction"] +
                           pct["lwlock_waits"] - waits_in_compactions;
  const double bookkeeping_pct =
      pct["jumbling"] + pct["clocks"] + pct["hits"] + pct["cache_misses"];

  std::vector<std::pair<double, Finding>> by_severity;
  const auto add = [&](const char* cause, double time_pct, double time_severity, double pause_ms) {
    const double pause_severity = pause_ms / std::max(notable_pause_ms(budget), 1e-9);
    const double severity = std::max(time_severity, pause_severity);
    by_severity.emplace_back(severity, Finding{.cause = cause,
                                               .time_pct = time_pct,
                                               .pause_ms = pause_ms,
                                               .is_notable = severity >= 1,
                                               .is_pause_worse = pause_severity > time_severity});
  };
  const double notable_pct =
      std::clamp(budget.loss_pct.value_or(kNotableTimePct), 0.1, kNotableTimePct);
  const double compaction_pct = pct["compaction"] + waits_in_compactions;
  add("eviction", churn_pct, churn_pct / notable_pct, eviction_pause_ms(prediction));
  add("compaction", compaction_pct, compaction_pct / notable_pct, compaction_pause_ms(prediction));
  add("readers", pct["readers"], pct["readers"] / notable_pct, scrape_stall_ms(prediction));
  add("hot_entry", pct["spinning"], pct["spinning"] / notable_pct, 0);
  add("bookkeeping", bookkeeping_pct,
      std::max(bookkeeping_pct / kNotableBookkeepingPct, pct["clocks"] / kNotableClocksPct), 0);

  std::ranges::stable_sort(by_severity, std::greater{}, &std::pair<double, Finding>::first);
  std::vector<Finding> findings;
  findings.reserve(by_severity.size());
  for (auto& [severity, finding] : by_severity) findings.push_back(std::move(finding));
  return findings;
}

}  // namespace pgstatsim::planning
