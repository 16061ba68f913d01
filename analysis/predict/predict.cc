#include "analysis/predict/predict.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/predict/diagnosis.h"
#include "analysis/predict/figures.h"
#include "analysis/predict/interval.h"
#include "analysis/predict/measured_figures.h"
#include "base/wording.h"
#include "models/postgres/parameters.h"

namespace pgstatsim {
namespace {

using namespace figures;
using namespace parameters;
using Side = Configuration::Side;

/// Beyond this, sampling is no small part of the interval, and the user should know.
constexpr double kNotableSamplingPoints = 1;

/// An open load this close to capacity has no steady state worth simulating.
constexpr double kHighestUtilization = 0.98;

struct Pair {
  Outcome base;
  Outcome candidate;
};

Pair run_at_full_load(const Scenario& scenario, const Anchor& anchor, const Configuration& base,
                      const Configuration& candidate) {
  const auto run = [&](const Configuration& server, bool is_candidate) {
    const bool is_anchored = scenario.has(kObservedTps) == is_candidate;
    return anchor.outcome && is_anchored ? *anchor.outcome : server.run(anchor.work_scale);
  };
  return {.base = run(base, false), .candidate = run(candidate, true)};
}

double cpu_pct(const Setup& setup, const Outcome& outcome) {
  return std::min(
      100.0, 100 * outcome.tps * outcome.per_transaction.cpu_ns() / 1e9 / setup.topology.vcpus);
}

void add_warnings(const std::vector<std::string>& warnings, Report& report) {
  for (const std::string& warning : warnings) {
    if (std::ranges::count(report.warnings, warning) == 0) report.warnings.push_back(warning);
  }
}

void add_latencies(const Outcome& outcome, const Latencies& latencies, Report& report) {
  if (!outcome.transaction_latency) return;
  if (outcome.transaction_latency->total() == 0) {
    add_warnings({"no transaction ended within the run, so there are no latencies; for those, "
                  "give enough statements"},
                 report);
    return;
  }
  for (const auto& [figure, share] :
       {std::pair{&latencies.p50, 0.5}, std::pair{&latencies.p99, 0.99},
        std::pair{&latencies.p999, 0.999}}) {
    report[*figure] = outcome.transaction_latency->quantile_ns(share) / 1e6;
  }
}

void add_wait_events(const Outcome& outcome, Report& report) {
  const Usage& usage = outcome.per_transaction;
  // Waits for flushes and row locks are none of the three kinds, and are left out.
  const double other_waits_ns = usage.asleep_ns(&causes::kOwnWork);
  const double active_ns =
      std::max(std::max(usage.active_ns, usage.asleep_ns()) - other_waits_ns, 1.0);
  const double lwlock_ns = usage.asleep_ns(Resource::WaitEvent::kLwLock);
  const double spin_delay_ns = usage.asleep_ns(Resource::WaitEvent::kSpinDelay);
  report[kActiveBackends] = outcome.tps * active_ns / 1e9;
  report[kLwLockBackends] = outcome.tps * lwlock_ns / 1e9;
  report[kSpinDelayBackends] = outcome.tps * spin_delay_ns / 1e9;
  report[kWaitLwLockPct] = 100 * lwlock_ns / active_ns;
  report[kWaitSpinDelayPct] = 100 * spin_delay_ns / active_ns;
  report[kWaitCpuPct] = std::max(0.0, 100 - report[kWaitLwLockPct] - report[kWaitSpinDelayPct]);
}

void add_details(const Pair& shown, const Configuration& base, const Configuration& candidate,
                 Report& report) {
  report[kVcpus] = candidate.setup().topology.vcpus;
  report[kConnections] = candidate.setup().clients;
  report[kCpuPct] = cpu_pct(candidate.setup(), shown.candidate);
  report[kBaseCpuPct] = cpu_pct(base.setup(), shown.base);
  add_latencies(shown.candidate, kLatencies, report);
  add_latencies(shown.base, kBaseLatencies, report);
  add_wait_events(shown.candidate, report);
}

void add_causes(const Usage& usage, const Losses& losses, Prediction& prediction) {
  for (const Cause* cause : all_causes()) {
    const std::string name(cause->name);
    prediction.time_us[name] = (usage.cpu_ns(cause) + usage.asleep_ns(cause)) / 1e3;
    if (cause != &causes::kOwnWork) prediction.loss_points[name] = losses.points(*cause);
  }
  for (const Usage::Line& line : usage.lines()) {
    const double time_ns = line.cpu_ns + line.asleep_ns;
    if (line.waited_for == nullptr || time_ns <= 0) continue;
    prediction.waits.push_back({.resource = std::string(line.waited_for->name),
                                .cause = std::string(line.cause->name),
                                .time_us = time_ns / 1e3,
                                .loss_points = losses.points(*line.cause, *line.waited_for)});
  }
  std::ranges::stable_sort(prediction.waits, std::greater{}, &Wait::time_us);
  prediction.bottleneck = losses.bottleneck();
}

/// A fixed rate caps both throughputs, so what is lost at full load shows as headroom instead.
void add_throughput(double baseline_capacity_tps, double capacity_tps, const Interval& tps_ratio,
                    std::optional<double> rate_tps, Report& report) {
  const auto served = [&](double tps) { return std::min(tps, rate_tps.value_or(tps)); };
  const auto loss_pct = [&](double tps) {
    return 100 * (1 - (served(tps) / served(baseline_capacity_tps)));
  };
  report[kBaseTps] = served(baseline_capacity_tps);
  report[kTps] = served(capacity_tps);
  report[kLossPct] = loss_pct(capacity_tps);
  report[kLossPctLow] = loss_pct(baseline_capacity_tps * tps_ratio.high);
  report[kLossPctHigh] = loss_pct(baseline_capacity_tps * tps_ratio.low);
  report[kBaseCapacityTps] = baseline_capacity_tps;
  report[kCapacityTps] = capacity_tps;
  report[kCapacityLossPct] = 100 * (1 - (capacity_tps / baseline_capacity_tps));
  report[kCapacityLossPctLow] = 100 * (1 - tps_ratio.high);
  report[kCapacityLossPctHigh] = 100 * (1 - tps_ratio.low);
  if (tps_ratio.is_near_collapse) {
    report.warnings.emplace_back(
        "a hot entry is close to collapsing on its spinlock, and where that begins is uncertain, "
        "so the interval includes it; measure before you rely on this many cores");
  }
  if (rate_tps && *rate_tps > kHighestUtilization * capacity_tps) {
    report.warnings.push_back("the server manages " + format_number(capacity_tps) +
                              " TPS at most, so at rate " + format_number(*rate_tps) +
                              " a backlog grows; latencies are those of full load, without it");
  }
}

void add_elapsed_time(const Setup& setup, const Figure& tps, const Figure& elapsed_s,
                      Report& report) {
  if (!setup.workload.is_bulk_load()) return;
  report[elapsed_s] = setup.workload.pieces_to_load * setup.clients / report.of(tps);
}

void add_sampling_error(const Pair& full, Report& report) {
  const double points = 100 * full.candidate.tps / full.base.tps *
                        std::hypot(full.base.relative_error, full.candidate.relative_error);
  report[kSamplingErrorPoints] = points;
  if (points <= kNotableSamplingPoints) return;
  report.warnings.push_back("the run reached its cap with a sampling error of " +
                            format_number(std::round(10 * points) / 10) +
                            " points, which the interval includes; average over several seeds");
}

}  // namespace

Prediction predict_scenario(const Scenario& scenario, const Context& context,
                            const Effort& effort) {
  return predict_from(find_anchor(scenario, context, effort), scenario, context, effort);
}

Prediction predict_from(const Anchor& anchor, const Scenario& given, const Context& context,
                        const Effort& effort) {
  const Scenario scenario = with_distinct_ratio(given, anchor);
  const Configuration candidate(scenario, Side::kCandidate, context, effort);
  const Configuration base(scenario, Side::kBase, context, effort);
  const Pair full = run_at_full_load(scenario, anchor, base, candidate);

  const std::optional<double> rate_tps = scenario.given_number(kRate);
  const auto at_rate = [&](const Configuration& server, const Outcome& at_full_load) {
    const bool is_open =
        rate_tps && *rate_tps <= kHighestUtilization * anchor.tps_factor * at_full_load.tps;
    return is_open ? server.run(anchor.work_scale, *rate_tps / anchor.tps_factor) : at_full_load;
  };
  const Pair shown{.base = at_rate(base, full.base),
                   .candidate = at_rate(candidate, full.candidate)};
  const Setup& setup = candidate.setup();

  Report report = shown.candidate.report;
  report.scale_throughput(anchor.tps_factor);
  report.warnings.clear();
  add_throughput(anchor.tps_factor * full.base.tps, anchor.tps_factor * full.candidate.tps,
                 tps_ratio_interval(base, full.base, candidate, full.candidate, anchor.work_scale),
                 rate_tps, report);
  add_elapsed_time(base.setup(), kBaseTps, kBaseElapsedS, report);
  add_elapsed_time(setup, kTps, kElapsedS, report);
  add_details(shown, base, candidate, report);
  for (const auto* warnings : {&setup.warnings, &base.setup().warnings, &anchor.warnings,
                               &shown.candidate.report.warnings, &shown.base.report.warnings}) {
    add_warnings(*warnings, report);
  }
  add_sampling_error(full, report);

  Prediction prediction;
  prediction.machine = setup.machine.name;
  prediction.evidence = setup.machine.evidence;
  report.copy_figures_to(prediction.figures);
  prediction.warnings = std::move(report.warnings);
  const double bare_tps =
      scenario.has(kAgainst) ? candidate.bare_tps(anchor.work_scale) : full.base.tps;
  add_causes(shown.candidate.per_transaction, Losses(setup, full.candidate, bare_tps), prediction);
  return prediction;
}

}  // namespace pgstatsim
