#include "analysis/predict/measured_figures.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/inference/exported_workload.h"
#include "analysis/predict/growth.h"
#include "analysis/predict/observed_wait.h"
#include "analysis/predict/readings.h"
#include "analysis/predict/shares.h"
#include "base/roots.h"
#include "base/wording.h"
#include "models/features/stat_statements/module/symptoms.h"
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

/// Each of two shares may have been rounded up.
constexpr double kMostWaitSharesPct = 101;

/// Above this a server is flat out, so its rate is all that it can do.
constexpr double kFlatOutCpuPct = 95;

/// Below this, it is the connections that limit a server whose statements wait, and not the vCPUs.
constexpr double kLimitingCpuPct = 80;

/// If so much less CPU was seen than a reading needs, the statements must be waiting.
constexpr double kMissingCpuPoints = 12;

std::optional<double> observed_load_tps(const Scenario& scenario) {
  return scenario.given_number(scenario.has(kRate) ? kRate : kObservedTps);
}

void check_figures(const Scenario& scenario) {
  constexpr std::string_view kWhy = "each sets how long the statements take without statistics";
  scenario.refuse_both(kBaselineTps, kObservedTps, kWhy);
  for (const Parameter* other : {&kBaselineTps, &kObservedTps, &kObservedCpuPct}) {
    scenario.refuse_both(kBaselineElapsedS, *other, kWhy);
  }
  scenario.refuse_both(kObservedCpuPct, kBaselineTps, kWhy);
  if (scenario.has(kRate)) scenario.refuse_both(kObservedCpuPct, kObservedTps, kWhy);
  scenario.refuse_both(kObservedWaitingPct, kWaitMs, "each says how long statements wait");
  const double waits_pct = scenario.given_number(kObservedLwLockPct).value_or(0) +
                           scenario.given_number(kObservedSpinDelayPct).value_or(0);
  if (waits_pct > kMostWaitSharesPct) {
    throw InputError(
        "observed_lwlock_pct and observed_spin_delay_pct add up to more than 100, namely " +
        format_number(waits_pct) + "; give both as shares of the same active backends");
  }
  scenario.refuse_both(kObservedDeallocsPerS, kDistinctRatio,
                       "each says how often new queries come");
  scenario.refuse_both(kObservedDeallocsPerS, kInfo, "each says how often the table evicts");
  if (scenario.has(kObservedCpuPct) && !observed_load_tps(scenario)) {
    throw InputError("observed_cpu_pct needs rate or observed_tps, the load at which it was seen");
  }
}

bool has_figure(const Scenario& scenario) {
  return std::ranges::any_of(scenario.given(), [](const auto& given) {
    return given.first.starts_with("observed_") || given.first.starts_with("baseline_");
  });
}

void check_anchor(const Scenario& scenario, const Scenario& where, const Context& context) {
  if (!scenario.has(kAnchor)) return;
  const bool moves_rate = where.given_number(kRate) != scenario.given_number(kRate);
  if (!moves_rate && !has_figure(scenario) && !has_export(scenario, context)) {
    throw InputError(
        "anchor says where a figure was measured; give baseline_tps or observed_tps too");
  }
  if (moves_rate && scenario.has(kRate) && scenario.number(kLoadFactor) != 1) {
    throw InputError(
        "rate and load_factor contradict each other: anchor gives the observed rate, and each of "
        "the two says what the load becomes; give only one");
  }
}

/// Only a load that a figure belongs to, or that load_factor needs, is kept.
std::optional<double> anchored_load_tps(const Scenario& scenario, const Scenario& where,
                                        const Context& context) {
  if (const auto stated = stated_load_tps(where)) return has_figure(where) ? stated : std::nullopt;
  const bool is_needed = scenario.has(kLoadFactor) || scenario.has(kObservedCpuPct);
  if (!is_needed || !has_export(where, context)) return std::nullopt;
  const ExportedWorkload exported = infer_workload(with_settings(where, context), context);
  if (!exported.window_s) return std::nullopt;
  return counted_load_tps(where, exported.all_calls / *exported.window_s);
}

double solve_distinct_ratio(const Scenario& where, const Context& context) {
  const double wanted = where.number(kObservedDeallocsPerS);
  const std::optional<double> tps = observed_load_tps(where);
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
                     (tps ? format_number(*tps) + " TPS" : "full load") + " this scenario gives " +
                     format_number(std::round(1e3 * least) / 1e3) + " to " + format_number(most) +
                     "; check max and the workload, and that TPS counts statements");
  }
  return std::exp(find_root([&](double log_ratio) { return deallocs_per_s(log_ratio) - wanted; },
                            kLogLeastRatio, 0, 1e-4));
}

/// For connections that are all busy, and mostly wait. The CPU time is known, and the wait is not.
Anchor solve_wait(Scenario where, Side side, double work_scale, double tps, const Context& context,
                  const Effort& effort) {
  const double wait_ms = wait_ms_from_throughput(where, side, work_scale, tps, context);
  where.set_number(kWaitMs, wait_ms);
  Outcome outcome = Configuration(where, side, context, effort).run(work_scale);
  const double tps_factor = tps / outcome.tps;
  return {.work_scale = work_scale,
          .tps_factor = tps_factor,
          .outcome = std::move(outcome),
          .wait_ms = wait_ms};
}

/// `is_wait_free` says that no parameter has fixed how long the statements wait.
Anchor solve_flat_out(const Scenario& where, Side side, double tps, bool is_wait_free,
                      const Context& context, const Effort& effort) {
  const Configuration server(where, side, context, effort);
  const std::optional<double> cpu_pct = where.given_number(kObservedCpuPct);
  const Phases phases = server.analytic().mean_phases(1);
  if (is_wait_free && phases.wait_ns > phases.cpu_ns() && where.has(kClients) && !cpu_pct) {
    const auto needed_pct = [&](std::optional<double> rate_tps) {
      return cpu_pct_of(server.setup(), server.estimate({.rate_tps = rate_tps}));
    };
    if (needed_pct(std::nullopt) < kLimitingCpuPct) {
      if (needed_pct(tps) < kLimitingCpuPct)
        return solve_wait(where, side, 1, tps, context, effort);
      // The export's waits do not allow this throughput, so they were waits for a vCPU.
      Scenario busy = where;
      busy.set_number(kWaitMs, 0);
      Anchor anchor = solve_flat_out(busy, side, tps, false, context, effort);
      anchor.wait_ms = 0;
      return anchor;
    }
  }
  if (side == Side::kBase) return solve_anchor(server, tps, kBaselineTps.name);
  const auto by_waiting = [&] {
    return solve_wait(where, side, solve_cpu_anchor(server, tps, *cpu_pct).work_scale, tps, context,
                      effort);
  };
  if (is_wait_free && cpu_pct && *cpu_pct < kLimitingCpuPct && phases.wait_ns > phases.cpu_ns())
    return by_waiting();
  Anchor anchor =
      read_observation(server, {.tps = tps,
                                .cpu_pct = cpu_pct,
                                .lwlock_pct = where.given_number(kObservedLwLockPct),
                                .spin_delay_pct = where.given_number(kObservedSpinDelayPct)});
  const bool lacks_cpu =
      cpu_pct && *cpu_pct + kMissingCpuPoints < cpu_pct_of(server.setup(), anchor.outcome.value());
  return is_wait_free && lacks_cpu ? by_waiting() : anchor;
}

Anchor solve_own_work(const Scenario& where, bool is_wait_free, const Context& context,
                      const Effort& effort) {
  if (where.has(kBaselineElapsedS)) {
    const Configuration server(where, Side::kBase, context, effort);
    const double pieces = server.setup().workload.pieces_to_load * server.setup().clients;
    if (pieces == 0) throw InputError("baseline_elapsed_s is for workload bulk-copy");
    return solve_anchor(server, pieces / where.number(kBaselineElapsedS), "the load's rate");
  }
  if (where.has(kBaselineTps)) {
    return solve_flat_out(where, Side::kBase, where.number(kBaselineTps), is_wait_free, context,
                          effort);
  }
  if (where.has(kObservedTps) || where.number(kObservedCpuPct) > kFlatOutCpuPct) {
    const double tps = where.number(where.has(kObservedTps) ? kObservedTps : kRate);
    return solve_flat_out(where, Side::kCandidate, tps, is_wait_free, context, effort);
  }
  return solve_cpu_anchor(Configuration(where, Side::kCandidate, context, effort),
                          where.number(kRate), where.number(kObservedCpuPct));
}

}  // namespace

std::string default_machine_warning(const std::string& machine) {
  return "the server is taken for a " + machine +
         "; give --machine, with its instance type or a file with the output of lscpu";
}

Anchor find_anchor(const Scenario& scenario, const Context& context, const Effort& effort) {
  Scenario where = as_observed(with_export_version(scenario, context));
  check_anchor(scenario, where, context);
  const std::optional<double> load_tps = anchored_load_tps(scenario, where, context);
  if (load_tps && !stated_load_tps(where)) where.set_number(kRate, *load_tps);
  check_figures(where);
  std::optional<double> distinct_ratio;
  if (scenario.has(kObservedDeallocsPerS)) {
    distinct_ratio = solve_distinct_ratio(where, context);
    where.set_number(kDistinctRatio, *distinct_ratio);
  }
  const bool is_wait_free = !where.has(kWaitMs) && !where.has(kObservedWaitingPct);
  const std::optional<double> wait_ms =
      wait_ms_from_shares(where, observed_load_tps(where), context);
  if (wait_ms) where.set_number(kWaitMs, *wait_ms);

  Anchor anchor;
  if (std::ranges::any_of(
          std::array{&kBaselineElapsedS, &kBaselineTps, &kObservedTps, &kObservedCpuPct},
          [&](const Parameter* figure) { return scenario.has(*figure); })) {
    anchor = solve_own_work(where, is_wait_free, context, effort);
    anchor.is_measured = true;
  } else if (scenario.has(kObservedCpuMs)) {
    anchor = solve_cpu_time_anchor(Configuration(where, Side::kCandidate, context, effort),
                                   where.given_number(kRate), where.number(kObservedCpuMs));
    anchor.is_measured = true;
  }
  if (scenario.has(kAnchor)) anchor.outcome.reset();
  anchor.is_state_known = scenario.has(kObservedSpinDelayPct) && anchor.outcome &&
                          !scenario.has(kRate) && !scenario.has(kLoadFactor);
  anchor.load_tps = load_tps;
  if (!anchor.wait_ms) anchor.wait_ms = wait_ms;
  anchor.distinct_ratio = distinct_ratio;
  // A share of the CPU means nothing without the number of vCPUs.
  if (scenario.has(kObservedCpuPct) && !where.has(kMachine) && !where.has(kCores)) {
    anchor.warnings.push_back(default_machine_warning(std::string(kMachine.default_value)));
  }
  if (distinct_ratio > 0 && !observed_load_tps(where)) {
    anchor.warnings.emplace_back(
        "the dealloc rate is taken to have been seen at full load; if the load was lower, a larger "
        "share of the statements were new queries, so give --rate");
  }
  if (distinct_ratio > 0 && !scenario.has(kDistinctPool) && !scenario.has(kFloodedBy)) {
    anchor.warnings.emplace_back(
        "the new entries behind the dealloc rate are taken to be queries that never recur; if they "
        "do recur, a larger pg_stat_statements.max may end the deallocs, and an export of the view "
        "tells which is the case");
  }
  return anchor;
}

Scenario with_solved(Scenario scenario, const Anchor& anchor) {
  if (anchor.distinct_ratio && !scenario.has(kDistinctRatio)) {
    scenario.set_number(kDistinctRatio, *anchor.distinct_ratio);
  }
  if (anchor.wait_ms && !scenario.has(kWaitMs)) scenario.set_number(kWaitMs, *anchor.wait_ms);
  return at_asked_load(std::move(scenario), anchor.load_tps);
}

}  // namespace pgstatsim
