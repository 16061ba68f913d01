#include "analysis/planning/advise.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/wording.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::planning {
namespace {

using namespace parameters;

/// With only a limit on pauses, throughput may stay as it is, give or take the sampling error.
constexpr double kSameLossPoints = 0.5;

bool tells_workload(const Scenario& scenario) {
  return std::ranges::any_of(
      std::array{&kWorkload, &kShapes, &kOwnStatements, &kDistinctRatio, &kObservedDeallocsPerS},
      [&](const Parameter* parameter) { return scenario.has(*parameter); });
}

void add_warnings(const WhatIf& server, const Budget& budget, Advice& advice) {
  const Scenario& scenario = server.scenario();
  advice.warnings = advice.now.warnings;
  if (!scenario.has(kMachine)) {
    advice.warnings.push_back("the server is taken for a " + advice.now.machine +
                              "; give machine or the output of lscpu, and clients");
  }
  if (!scenario.has(kRate) && !scenario.has(kObservedTps) && !scenario.has(kBaselineTps)) {
    advice.warnings.emplace_back(
        "the load is unknown, so this is for a server that works flat out; give rate, or export "
        "now() with the info view");
  }
  const double stall_ms = figure_of(advice.now, figures::kScrapeStallMs);
  if (!scenario.has(kScrapeIntervalS) && stall_ms >= notable_pause_ms(budget)) {
    advice.warnings.push_back("each read of the view would stall new queries for " +
                              format_number(std::round(stall_ms)) +
                              " ms; if an agent reads it, give scrape_interval_s");
  }
}

}  // namespace

Advice advise(const Scenario& scenario, const Budget& budget, const Context& context) {
  const WhatIf server(scenario, context);
  Advice advice;
  advice.now = server.predicted({});
  advice.max = server.max();
  advice.rate_tps = server.scenario().given_number(kRate);
  advice.findings = find_causes(advice.now, budget);
  advice.census = take_census(server);
  advice.tracked_keys = tracked_keys(server);
  advice.by_max = scan_table_sizes(server);
  advice.scaling = scan_core_counts(server);
  if (budget.loss_pct || budget.pause_ms) {
    const double same_pct = figure_of(advice.now, figures::kCapacityLossPct) + kSameLossPoints;
    advice.smallest_max = smallest_max_within(server, advice.by_max,
                                              budget.loss_pct.value_or(same_pct), budget.pause_ms);
  }

  const Finding& worst = advice.findings.front();
  if (worst.is_notable && !server.has_two_readings()) {
    advice.diagnosis = worst.cause;
    advice.remedies =
        rank_remedies(propose_remedies(server, advice.now, advice.census, advice.by_max, budget),
                      server, advice.now, worst, budget);
  } else {
    const bool is_unknown =
        !advice.now.unknown.empty() ||
        (advice.census ? advice.census->evictions_are_unknown : !tells_workload(scenario));
    advice.diagnosis = is_unknown ? "unknown" : "not_this_module";
  }
  add_warnings(server, budget, advice);
  return advice;
}

}  // namespace pgstatsim::planning
