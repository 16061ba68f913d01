#include "analysis/planning/periods.h"

#include <algorithm>
#include <utility>

#include "models/features/stat_statements/table/entry_table.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::planning {
namespace {

using namespace parameters;

constexpr double kDisagreeingFactor = 3;

/// A capture's own statements are new entries too, and small counts vary by chance.
constexpr double kNewEntriesByChance = 50;

constexpr double kShortestTellingS = 1;

/// Monitoring alone sends so many statements.
constexpr double kIdleStatementsPerS = 50;

Period period_of(std::string_view name, const Scenario& given, const Context& context) {
  const Scenario scenario = with_settings(given, context);
  const ExportedWorkload exported = infer_workload(scenario, context);
  const InfoExport info = info_of(scenario, context).value_or(InfoExport{});
  Period period{.name = name,
                .seconds = exported.window_s,
                .statements_per_s = std::nullopt,
                .statements = exported.all_calls,
                .deallocs = info.deallocs};
  if (info.deallocs > 0)
    period.new_entries = info.deallocs * pgss::victims_per_pass(exported.max.value());
  if (info.kept_entries) {
    const ViewExport& rows = exported_rows(scenario, context);
    period.new_entries = std::max(period.new_entries, new_entries(rows, info));
  }
  if (period.seconds) period.statements_per_s = period.statements / *period.seconds;
  return period;
}

bool exceeds(double entries, double others) {
  return entries > (kDisagreeingFactor * others) + kNewEntriesByChance;
}

bool was_busier(const Period& totals, const Period& interval) {
  return interval.statements_per_s &&
         totals.statements_per_s > kDisagreeingFactor * *interval.statements_per_s;
}

/// What was sampled belongs to the interval, and a rate that was given is scaled to the period.
Scenario as_since_reset(Scenario scenario, const Period& totals, const Period& interval) {
  for (const Parameter* sampled :
       {&kObservedCpuMs, &kObservedCommitsPerS, &kObservedLwLockPct, &kObservedSpinDelayPct}) {
    scenario.unset(sampled->name);
  }
  if (!scenario.has(kEarlierWorkload) || !scenario.has(kRate) || scenario.has(kAnchor) ||
      !totals.statements_per_s || !interval.statements_per_s)
    return scenario;
  scenario.unset(kObservedCpuPct.name);
  const double factor = *totals.statements_per_s / *interval.statements_per_s;
  scenario.set_number(kRate, std::clamp(factor * scenario.number(kRate), kRate.min, kRate.max));
  return scenario;
}

/// Both periods share one table, and often its harms; the lesser harms then decide.
std::pair<double, double> harm_done(const WhatIf& server, const Budget& budget) {
  const std::vector<Harm> harms = harms_of(server, {}, server.estimated({}), budget);
  return {total_severity(notable(harms)), total_severity(harms)};
}

}  // namespace

Periods weigh_periods(const Scenario& scenario, const Snapshots& snapshots, const Budget& budget) {
  const auto server = [](const Scenario& told, const Context* context,
                         std::optional<double> load_tps = std::nullopt) {
    return std::make_shared<const WhatIf>(told, *context, load_tps);
  };
  Periods periods;
  if (snapshots.interval == nullptr) {
    periods.judged = periods.present = server(scenario, snapshots.since_reset);
    return periods;
  }
  Period totals = period_of("since_reset", scenario, *snapshots.since_reset);
  Period interval = period_of("interval", scenario, *snapshots.interval);
  const bool counts_totals = scenario.has(kInfo);
  const double share = interval.statements / totals.statements;
  // The first filling of the table may have been a start, or the same flood.
  const auto rows = static_cast<double>(exported_rows(scenario, *snapshots.since_reset).size());
  periods.has_stopped_filling =
      interval.seconds >= kShortestTellingS && !exceeds(interval.new_entries, 0);
  periods.disagree =
      counts_totals && (exceeds(share * totals.new_entries, interval.new_entries) ||
                        exceeds(interval.new_entries, share * (totals.new_entries + rows)) ||
                        was_busier(totals, interval));

  const bool is_asked_for = scenario.has(kEarlierWorkload);
  const bool is_idle =
      was_busier(totals, interval) && interval.statements_per_s < kIdleStatementsPerS;
  const Scenario since_reset = as_since_reset(scenario, totals, interval);
  if (is_idle && !is_asked_for) {
    periods.present = server(since_reset, snapshots.since_reset);
  } else if (is_asked_for || periods.disagree || (!counts_totals && interval.deallocs > 0)) {
    periods.present = server(scenario, snapshots.interval);
  } else {
    // The totals know the rare queries better, and the interval knows the load.
    periods.present = server(scenario, snapshots.since_reset, interval.statements_per_s);
  }
  periods.judged = periods.present;
  if (periods.disagree && &periods.present->context() == snapshots.interval) {
    const auto earlier = server(since_reset, snapshots.since_reset);
    if (harm_done(*earlier, budget) > harm_done(*periods.present, budget)) periods.judged = earlier;
  }
  interval.is_judged = &periods.judged->context() == snapshots.interval;
  totals.is_judged = !interval.is_judged;
  periods.both = {totals, interval};
  return periods;
}

}  // namespace pgstatsim::planning
