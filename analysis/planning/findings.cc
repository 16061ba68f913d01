#include "analysis/planning/findings.h"

#include <algorithm>
#include <functional>

#include "analysis/planning/pauses.h"
#include "models/features/stat_statements/module/accounts.h"

namespace pgstatsim::planning {
namespace {

constexpr double kNotableTimePct = 2;
constexpr double kNotablePauseMs = 25;

/// Every server pays a few percent for having statistics at all.
constexpr double kNotableBookkeepingPct = 12;
constexpr double kNotableClocksPct = 3;

/// A budget below this would make every server's sampling error notable.
constexpr double kLeastNotableTimePct = 0.1;

/// What each cause takes. Below capacity nothing is lost, and the harm is the time that is added.
class Shares {
 public:
  explicit Shares(const Prediction& prediction)
      : prediction_(prediction),
        is_at_capacity_(figure_of(prediction, figures::kTps) >=
                        figure_of(prediction, figures::kCapacityTps)) {
    for (const auto& [cause, time_us] : prediction.time_us) total_us_ += time_us;
  }

  double pct(std::string_view cause) const {
    const std::string name(cause);
    return pct(prediction_.loss_points.at(name), prediction_.time_us.at(name));
  }

  double pct(const Cause& cause, const Resource& waited_for) const {
    const auto found = std::ranges::find_if(prediction_.waits, [&](const Wait& wait) {
      return wait.cause == cause.name && wait.resource == waited_for.name;
    });
    return found == prediction_.waits.end() ? 0 : pct(found->loss_points, found->time_us);
  }

 private:
  double pct(double loss_points, double time_us) const {
    return is_at_capacity_ ? loss_points : 100 * time_us / total_us_;
  }

  const Prediction& prediction_;
  bool is_at_capacity_;
  double total_us_ = 0;
};

}  // namespace

double notable_pause_ms(const Budget& budget) { return budget.pause_ms.value_or(kNotablePauseMs); }

std::vector<Finding> find_causes(const Prediction& prediction, const Budget& budget) {
  const Shares shares(prediction);
  const auto pct = [&](const Cause& cause) { return shares.pct(cause.name); };
  // A compaction stops everybody. All other waits for the table's lock are behind insertions.
  const double table_waits_pct = shares.pct(causes::kLwLockWaits, pgss::kTableLock);
  const double waits_in_compactions = std::min(
      table_waits_pct, pct(pgss::kCompaction) * (figure_of(prediction, figures::kVcpus) - 1));
  const double churn_pct = pct(pgss::kInsertions) + pct(pgss::kTextWrites) + pct(pgss::kEviction) +
                           table_waits_pct - waits_in_compactions;
  const double hot_entry_pct = pct(causes::kSpinning) + pct(causes::kLwLockWaits) - table_waits_pct;
  const double bookkeeping_pct =
      shares.pct("jumbling") + pct(causes::kClocks) + pct(pgss::kHits) + pct(causes::kCacheMisses);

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
      std::clamp(budget.loss_pct.value_or(kNotableTimePct), kLeastNotableTimePct, kNotableTimePct);
  const double compaction_pct = pct(pgss::kCompaction) + waits_in_compactions;
  add("eviction", churn_pct, churn_pct / notable_pct, eviction_pause_ms(prediction));
  add("compaction", compaction_pct, compaction_pct / notable_pct, compaction_pause_ms(prediction));
  add("readers", pct(pgss::kReaders), pct(pgss::kReaders) / notable_pct,
      scrape_stall_ms(prediction));
  add("hot_entry", hot_entry_pct, hot_entry_pct / notable_pct, 0);
  add("bookkeeping", bookkeeping_pct,
      std::max(bookkeeping_pct / kNotableBookkeepingPct, pct(causes::kClocks) / kNotableClocksPct),
      0);

  std::ranges::stable_sort(by_severity, std::greater{}, &std::pair<double, Finding>::first);
  std::vector<Finding> findings;
  findings.reserve(by_severity.size());
  for (auto& [severity, finding] : by_severity) findings.push_back(std::move(finding));
  return findings;
}

}  // namespace pgstatsim::planning
