#include "analysis/predict/shares.h"

#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "analysis/predict/figures.h"
#include "base/wording.h"
#include "models/postgres/parameters.h"

namespace pgstatsim {
namespace {

using namespace figures;
using namespace parameters;

constexpr double kUnexplainedSharePoints = 20;

/// Each share that a user may have observed, with the figure that predicts it.
constexpr std::array kObservedShares{std::pair{&kObservedLwLockPct, &kWaitLwLockPct},
                                     std::pair{&kObservedSpinDelayPct, &kWaitSpinDelayPct}};

std::string start_of_warning(const Parameter& seen) { return std::string(seen.name) + " is "; }

}  // namespace

void add_wait_events(const Outcome& outcome, Report& report) {
  const WaitEvents events(outcome);
  report[kActiveBackends] = outcome.tps * events.active_ns / 1e9;
  report[kWaitingBackends] = outcome.tps * events.own_waits_ns / 1e9;
  report[kLwLockBackends] = outcome.tps * events.lwlock_ns / 1e9;
  report[kSpinDelayBackends] = outcome.tps * events.spin_delay_ns / 1e9;
  report[kWaitLwLockPct] = events.lwlock_pct();
  report[kWaitSpinDelayPct] = events.spin_delay_pct();
  report[kWaitCpuPct] = std::max(0.0, 100 - events.lwlock_pct() - events.spin_delay_pct());
}

void check_observed_shares(const Scenario& scenario, Report& report) {
  if (scenario.has(kAnchor)) return;
  for (const auto& [seen, own] : kObservedShares) {
    if (scenario.given_number(*seen).value_or(0) < report.of(*own) + kUnexplainedSharePoints)
      continue;
    report.warnings.push_back(start_of_warning(*seen) + format_number(scenario.number(*seen)) +
                              ", and statistics account for only " +
                              format_number(std::round(report.of(*own))) +
                              "; check the workload and the clients, or look for another lock");
  }
}

bool warns_of_observed_share(std::string_view warning) {
  return std::ranges::any_of(kObservedShares, [warning](const auto& share) {
    return warning.starts_with(start_of_warning(*share.first));
  });
}

}  // namespace pgstatsim
