#include "analysis/predict/predict.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/predict/bill.h"
#include "analysis/predict/doubts.h"
#include "analysis/predict/feature_doubts.h"
#include "analysis/predict/figures.h"
#include "analysis/predict/growth.h"
#include "analysis/predict/interval.h"
#include "analysis/predict/measured_figures.h"
#include "analysis/predict/runs.h"
#include "analysis/predict/shares.h"
#include "base/wording.h"
#include "models/postgres/parameters.h"

namespace pgstatsim {
namespace {

using namespace figures;
using namespace parameters;

/// Beyond this, sampling is no small part of the interval, and the user should know.
constexpr double kNotableSamplingPoints = 1;

/// An interval that is narrower than this tells enough, whatever is unknown.
constexpr double kTellingWidthPoints = 0.2;

/// As much as an end of the interval leaves out.
constexpr double kNotableRisk = 0.05;

/// A server that is less busy than this at its limit may only lack connections.
constexpr double kIdleAtCapacityPct = 60;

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

void add_collapse(Collapse collapse, bool is_state_known, Report& report) {
  if (is_state_known) collapse.risk = collapse.time_share > 0.5 ? 1 : 0;
  report[kCollapsedTimePct] = 100 * collapse.time_share;
  report[kCollapseRiskPct] = 100 * collapse.risk;
  if (std::min(collapse.risk, 1 - collapse.risk) < kNotableRisk) return;
  report.warnings.push_back(
      "with all connections busy, contention for one spinlock brings the throughput near the edge "
      "of a collapse, with a risk of " +
      format_number(std::round(100 * collapse.risk)) +
      "%; measure before you rely on this many cores");
}

void add_details(const Runs::Outcomes& shown, const Configuration& base,
                 const Configuration& candidate, Report& report) {
  report[kVcpus] = candidate.setup().topology.vcpus;
  report[kConnections] = candidate.setup().clients;
  report[kCpuPct] = cpu_pct_of(candidate.setup(), shown.candidate);
  report[kBaseCpuPct] = cpu_pct_of(base.setup(), shown.base);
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
    if (line.waited_for == nullptr) continue;
    // A wait may come only at full load.
    const double points = losses.points(*line.cause, *line.waited_for);
    if (time_ns <= 0 && points == 0) continue;
    prediction.waits.push_back({.resource = std::string(line.waited_for->name),
                                .cause = std::string(line.cause->name),
                                .time_us = time_ns / 1e3,
                                .loss_points = points});
  }
  std::ranges::stable_sort(prediction.waits, std::greater{}, &Wait::time_us);
  prediction.bottleneck = losses.bottleneck();
}

/// A server's throughput at full load, with the ends of its interval.
struct Throughput {
  Throughput(const FullLoad& full, const Interval& tps_ratio, double tps_factor)
      : base(tps_factor * full.base.outcome.tps),
        own(tps_factor * full.candidate.outcome.tps),
        low(base * tps_ratio.low),
        high(base * tps_ratio.high) {}

  double base;
  double own;
  double low;
  double high;
};

void add_capacity(const Throughput& capacity, Report& report) {
  report[kBaseCapacityTps] = capacity.base;
  report[kCapacityTps] = capacity.own;
  report[kCapacityLossPct] = 100 * (1 - (capacity.own / capacity.base));
  report[kCapacityLossPctLow] = 100 * (1 - (capacity.high / capacity.base));
  report[kCapacityLossPctHigh] = 100 * (1 - (capacity.low / capacity.base));
}

/// A fixed rate caps both throughputs, so what is lost at full load shows as headroom instead.
void add_served(const Throughput& most, std::optional<double> rate_tps, Report& report) {
  const auto served = [&](double tps) { return std::min(tps, rate_tps.value_or(tps)); };
  const auto loss_pct = [&](double tps) { return 100 * (1 - (served(tps) / served(most.base))); };
  report[kBaseTps] = served(most.base);
  report[kTps] = served(most.own);
  report[kLossPct] = loss_pct(most.own);
  report[kLossPctLow] = loss_pct(most.high);
  report[kLossPctHigh] = loss_pct(most.low);
}

void add_elapsed_time(const Setup& setup, const Figure& tps, const Figure& elapsed_s,
                      Report& report) {
  if (!setup.workload.is_bulk_load()) return;
  report[elapsed_s] = setup.workload.pieces_to_load * setup.clients / report.of(tps);
}

void add_sampling_error(const FullLoad& full, Report& report) {
  const double points =
      100 * full.tps_ratio() *
      std::hypot(full.base.outcome.relative_error, full.candidate.outcome.relative_error);
  report[kSamplingErrorPoints] = points;
  if (points <= kNotableSamplingPoints) return;
  report.warnings.push_back(
      "the simulation stopped at its longest allowed run with a sampling error of " +
      format_number(std::round(10 * points) / 10) +
      " points, which the interval includes; average over several seeds");
}

void add_throughput(const Runs& runs, const Interval& interval, const Anchor& anchor,
                    const Scenario& scenario, Report& report) {
  const std::optional<double> rate_tps = scenario.given_number(kRate);
  const Throughput capacity(runs.capacity(), interval, anchor.tps_factor);
  const int best_busy = runs.capacity().candidate.configuration->setup().clients;
  report[kBusyConnections] = best_busy;
  add_capacity(capacity, report);
  const bool counts_statements =
      runs.capacity().candidate.configuration->setup().workload.statements_per_transaction() == 1;
  const auto load = [&](double tps) {
    return format_number(tps) + (counts_statements ? " statements a second" : " TPS");
  };
  Throughput most = capacity;
  if (runs.is_tipped()) {
    most = {runs.connected(), tps_ratio_interval(runs.connected(), anchor.work_scale),
            anchor.tps_factor};
    most.base = capacity.base;
    report.warnings.push_back("once a burst makes all connections busy, the server manages only " +
                              load(most.own) + " and does not catch up; let a pool allow " +
                              format_number(best_busy) + " active connections");
  } else if (rate_tps && *rate_tps > kHighestUtilization * capacity.own) {
    const std::string backlog =
        *rate_tps > capacity.own ? " a backlog grows" : " any burst leaves a backlog for long";
    const FullLoad::Server& best = runs.capacity().candidate;
    const bool lacks_clients =
        best_busy == runs.connected().candidate.configuration->setup().clients &&
        cpu_pct_of(best.configuration->setup(), best.outcome) < kIdleAtCapacityPct;
    report.warnings.push_back(
        (lacks_clients ? "with clients " + format_number(best_busy) + ", " : "") +
        "the server manages " + load(capacity.own) + " at most, so at rate " +
        format_number(*rate_tps) + backlog +
        "; the latencies shown are those at full load, and leave out the wait in the backlog");
  } else if (runs.needs_pool()) {
    report.warnings.push_back(
        "when the load is spread over all connections, the server manages only " +
        load(anchor.tps_factor * runs.connected().candidate.outcome.tps) +
        "; these figures are for a pool that allows " + format_number(best_busy) +
        " active connections");
  }
  add_served(most, rate_tps, report);
  if (!rate_tps) return;
  report[kLoadTps] = *rate_tps;
  report[kLoadFactorLimit] =
      most.own / (anchor.load_tps ? *anchor.load_tps : as_observed(scenario).number(kRate));
}

}  // namespace

Prediction predict_scenario(const Scenario& scenario, const Context& context,
                            const Effort& effort) {
  return predict_from(find_anchor(scenario, context, effort), scenario, context, effort);
}

Prediction predict_from(const Anchor& anchor, const Scenario& given, const Context& context,
                        const Effort& effort, Doubts doubts) {
  const Scenario scenario = with_solved(with_export_version(given, context), anchor);
  const Runs runs(anchor, scenario, context, effort);
  const FullLoad& full = runs.capacity();
  const Configuration& base = *runs.connected().base.configuration;
  const Configuration& candidate = *runs.connected().candidate.configuration;
  const Setup& setup = candidate.setup();
  const Runs::Outcomes shown = runs.shown();
  Interval interval = interval_of(full, anchor.work_scale, anchor.is_state_known);
  std::vector<std::string> guesses;
  if (doubts == Doubts::kCovered) {
    interval = with_feature_doubts(interval, full, anchor.work_scale, scenario, context, guesses);
    interval = with_doubts(interval, full.tps_ratio(), anchor, scenario, context);
  }

  Report report = shown.candidate.report;
  report.scale_throughput(anchor.tps_factor);
  report.warnings.clear();
  add_throughput(runs, interval, anchor, scenario, report);
  add_elapsed_time(base.setup(), kBaseTps, kBaseElapsedS, report);
  add_elapsed_time(setup, kTps, kElapsedS, report);
  add_details(shown, base, candidate, report);
  add_collapse(collapse_of(candidate, anchor.work_scale), anchor.is_state_known, report);
  for (const auto* warnings : {&setup.warnings, &base.setup().warnings, &anchor.warnings,
                               &shown.candidate.report.warnings, &shown.base.report.warnings}) {
    add_warnings(*warnings, report);
  }
  add_warnings(guesses, report);
  if (!setup.evictions_are_unknown) check_observed_shares(scenario, report);
  add_sampling_error(full, report);

  Prediction prediction;
  prediction.machine = setup.machine.name;
  prediction.evidence = setup.machine.evidence;
  report.copy_figures_to(prediction.figures);
  prediction.warnings = std::move(report.warnings);
  for (const std::string* unknown : {&base.setup().unknown, &setup.unknown, &anchor.unknown}) {
    if (!unknown->empty() && 100 * (interval.high - interval.low) >= kTellingWidthPoints)
      prediction.unknown = *unknown;
  }
  const Configuration& flat_out = *full.candidate.configuration;
  const double bare_tps =
      scenario.has(kAgainst) ? flat_out.bare_tps(anchor.work_scale) : full.base.outcome.tps;
  const Losses losses(flat_out.setup(), full.candidate.outcome, bare_tps);
  add_causes(shown.candidate.per_transaction, losses, prediction);
  Outcome billed = shown.candidate;
  billed.scale_throughput(anchor.tps_factor);
  prediction.bill = bill_of(candidate, anchor.work_scale, billed, losses);
  return prediction;
}

}  // namespace pgstatsim
