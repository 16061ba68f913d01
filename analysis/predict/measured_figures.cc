#include "analysis/predict/measured_figures.h"

#include <cmath>

#include "base/roots.h"
#include "base/wording.h"
#include "models/features/stat_statements/report/figures.h"
#include "models/postgres/parameters.h"

namespace pgstatsim {
namespace {

using namespace parameters;
using Side = Configuration::Side;

constexpr double kLogLeastRatio = -25;

/// A dealloc rate and a load are rarely read at the same moment, so one may exceed what the other
/// allows by this factor.
constexpr double kReadingError = 1.02;

void check_figures(const Scenario& scenario) {
  constexpr std::string_view kWhy = "each fixes the statements' own work";
  scenario.refuse_both(kBaselineTps, kObservedTps, kWhy);
  for (const Parameter* other : {&kBaselineTps, &kObservedTps, &kObservedCpuPct}) {
    scenario.refuse_both(kBaselineElapsedS, *other, kWhy);
  }
  scenario.refuse_both(kObservedCpuPct, kBaselineTps, kWhy);
  scenario.refuse_both(kObservedCpuPct, kObservedTps, kWhy);
  scenario.refuse_both(kObservedDeallocsPerS, kDistinctRatio, "each says how often misses come");
  scenario.refuse_both(kObservedDeallocsPerS, kInfo, "each says how often the table evicts");
  if (scenario.has(kObservedCpuPct) && !scenario.has(kRate)) {
    throw InputError("observed_cpu_pct needs rate, the load at which it was seen");
  }
  if (scenario.has(kObservedDeallocsPerS) && !scenario.has(kRate) && !scenario.has(kObservedTps)) {
    throw InputError("observed_deallocs_per_s needs rate or observed_tps, the load behind it");
  }
  if (scenario.has(kAnchor) && !scenario.has(kBaselineElapsedS) && !scenario.has(kBaselineTps) &&
      !scenario.has(kObservedTps) && !scenario.has(kObservedCpuPct) &&
      !scenario.has(kObservedDeallocsPerS)) {
    throw InputError(
        "anchor says where a figure was measured; give baseline_tps or observed_tps too");
  }
}

double solve_distinct_ratio(const Scenario& where, const Context& context) {
  const double wanted = where.number(kObservedDeallocsPerS);
  const double tps = where.number(where.has(kRate) ? kRate : kObservedTps);
  const auto deallocs_per_s = [&](double log_ratio) {
    Scenario trial = where;
    trial.set_number(kDistinctRatio, std::exp(log_ratio));
    const Configuration server(trial, Side::kCandidate, context, {});
    return server.analytic().solve({.rate_tps = tps}).report.of(figures::kDeallocsPerS);
  };
  if (wanted == 0) return 0;
  const double least = deallocs_per_s(kLogLeastRatio);
  const double most = deallocs_per_s(0);
  if (wanted < least || wanted > kReadingError * most) {
    throw InputError("observed_deallocs_per_s " + format_number(wanted) + " is out of reach: at " +
                     format_number(tps) + " TPS this scenario gives " +
                     format_number(std::round(1e3 * least) / 1e3) + " to " + format_number(most) +
                     "; check max and the workload, and that TPS counts statements");
  }
  return std::exp(find_root([&](double log_ratio) { return deallocs_per_s(log_ratio) - wanted; },
                            kLogLeastRatio, 0, 1e-4));
}

}  // namespace

Anchor find_anchor(const Scenario& scenario, const Context& context, const Effort& effort) {
  check_figures(scenario);
  Scenario where = scenario.changed_by(kAnchor);
  std::optional<double> distinct_ratio;
  if (scenario.has(kObservedDeallocsPerS)) {
    distinct_ratio = solve_distinct_ratio(where, context);
    where.set_number(kDistinctRatio, *distinct_ratio);
  }

  Anchor anchor;
  if (scenario.has(kObservedCpuPct)) {
    anchor = solve_cpu_anchor(Configuration(where, Side::kCandidate, context, effort),
                              scenario.number(kRate), scenario.number(kObservedCpuPct));
  } else if (scenario.has(kBaselineElapsedS)) {
    const Configuration server(where, Side::kBase, context, effort);
    const double pieces = server.setup().workload.pieces_to_load * server.setup().clients;
    if (pieces == 0) throw InputError("baseline_elapsed_s is for workload bulk-copy");
    anchor = solve_anchor(server, pieces / scenario.number(kBaselineElapsedS), "the load's rate");
  } else if (scenario.has(kBaselineTps) || scenario.has(kObservedTps)) {
    const bool is_baseline = scenario.has(kBaselineTps);
    const Parameter& figure = is_baseline ? kBaselineTps : kObservedTps;
    const Configuration server(where, is_baseline ? Side::kBase : Side::kCandidate, context,
                               effort);
    anchor = solve_anchor(server, scenario.number(figure), figure.name);
  }
  if (scenario.has(kAnchor)) anchor.outcome.reset();
  anchor.distinct_ratio = distinct_ratio;
  if (distinct_ratio > 0 && !scenario.has(kDistinctPool)) {
    anchor.warnings.emplace_back(
        "the misses behind the dealloc rate are taken to be queries that never recur; if they do "
        "recur, a larger max may end them, and an export of the view tells which");
  }
  return anchor;
}

Scenario with_distinct_ratio(Scenario scenario, const Anchor& anchor) {
  if (anchor.distinct_ratio && !scenario.has(kDistinctRatio)) {
    scenario.set_number(kDistinctRatio, *anchor.distinct_ratio);
  }
  return scenario;
}

}  // namespace pgstatsim
