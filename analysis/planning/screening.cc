#include "analysis/planning/screening.h"

#include <algorithm>

#include "analysis/planning/alert.h"
#include "analysis/planning/gaps.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::planning {
namespace {

using namespace parameters;

/// The simulator's figure lies within such a factor of the analytic one: for times and pauses, for
/// waits behind misses or on a server that is nearly out of capacity, and for all else.
constexpr double kDoubtOfTimes = 1.35;
constexpr double kDoubtOfWaits = 2;
constexpr double kDoubtOfSizes = 1.1;

constexpr double kNearlyFullShare = 0.8;
constexpr double kNotableCollapseRiskPct = 5;

Scenario by_analytic_model(const Scenario& scenario) {
  return scenario.changed_by(Overrides{{"model", "analytic"}});
}

double load_share(const Prediction& now) {
  return figure_of(now, figures::kLoadTps) / figure_of(now, figures::kCapacityTps);
}

/// A server that the module does not harm is ranked by how near either is to its limit.
double risk_of(const std::vector<Harm>& harms, const Prediction& now) {
  return std::max(std::ranges::max(harms, {}, &Harm::severity).severity,
                  std::min(load_share(now), 1.0));
}

/// Whether the harms, each moved by its doubt, could have another worst cause.
bool are_close(const std::vector<Harm>& harms, const Prediction& now) {
  const bool is_nearly_full = load_share(now) == 0 || load_share(now) > kNearlyFullShare;
  const auto doubt = [&](const Harm& harm) {
    if (harm.is_of_time() && is_nearly_full) return kDoubtOfWaits;
    if (harm.name == "time" && harm.cause == "eviction") return kDoubtOfWaits;
    return harm.is_of_time() || harm.name == "pause" ? kDoubtOfTimes : kDoubtOfSizes;
  };
  const Harm worst = std::ranges::max(harms, {}, &Harm::severity);
  const double surely = worst.severity / doubt(worst);
  return std::ranges::any_of(harms, [&](const Harm& harm) {
    const bool is_rival = surely < 1 || harm.cause != worst.cause;
    return is_rival && harm.severity * doubt(harm) >= std::max(surely, 1.0);
  });
}

bool is_close(const WhatIf& server, const Advice& advice, const Budget& budget) {
  const Prediction& now = advice.now;
  if (server.has_two_readings() || !advice.symptoms.empty() ||
      figure_of(now, figures::kCollapseRiskPct) > kNotableCollapseRiskPct ||
      (advice.harms.empty() && is_near_a_gap(now))) {
    return true;
  }
  // The loss at full load counts from a share of the capacity on, and that may be a little off.
  Prediction busier = now;
  busier.figures[std::string(figures::kCapacityTps.name)] /= kDoubtOfSizes;
  const std::vector<Harm> harms = harms_of(server, {}, now, budget);
  const auto worst_cause = [](const std::vector<Harm>& all) {
    const std::vector<Harm> worst_first = notable(all);
    return worst_first.empty() ? "" : worst_first.front().cause;
  };
  return are_close(harms, now) ||
         worst_cause(harms_of(server, {}, busier, budget)) != worst_cause(harms);
}

}  // namespace

Screening screen(const Scenario& scenario, const Budget& budget, double alert_loss_pct,
                 const Snapshots& snapshots) {
  const Periods rough = weigh_periods(by_analytic_model(scenario), snapshots, budget);
  Advice estimate = diagnose(rough, budget);
  add_remedies(*rough.judged, budget, estimate);
  // An alert watches the server as it is now.
  Scenario ungrown = by_analytic_model(scenario);
  ungrown.unset(kLoadFactor.name);
  const Periods today =
      scenario.has(kLoadFactor) ? weigh_periods(ungrown, snapshots, budget) : rough;
  Screening screening{
      .advice = estimate,
      .risk = risk_of(harms_of(*rough.judged, {}, estimate.now, budget), estimate.now),
      .alert_deallocs_per_s = alert_deallocs_per_s(*today.present, alert_loss_pct),
      .is_simulated = false,
      .knows_work = rough.present->is_work_measured() || rough.present->exported().has_value()};
  if (scenario.text(kModel) == "analytic" || !is_close(*rough.judged, estimate, budget))
    return screening;

  const Periods exact = weigh_periods(scenario, snapshots, budget);
  Advice& advice = screening.advice = diagnose(exact, budget);
  screening.is_simulated = true;
  screening.risk = risk_of(harms_of(*exact.judged, {}, advice.now, budget), advice.now);
  if (advice.diagnosis == estimate.diagnosis) {
    advice.remedies = std::move(estimate.remedies);
  } else {
    add_remedies(*exact.judged, budget, advice);
  }
  return screening;
}

Glance glance(const Scenario& scenario, const Budget& budget, const Context& context) {
  const WhatIf server(by_analytic_model(scenario), context);
  const Prediction now = server.estimated({});
  return {.risk = risk_of(harms_of(server, {}, now, budget), now),
          .capacity_loss_pct = figure_of(now, figures::kCapacityLossPct),
          .load_factor_limit = figure_of(now, figures::kLoadFactorLimit)};
}

}  // namespace pgstatsim::planning
