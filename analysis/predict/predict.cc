#include "analysis/predict/predict.h"

#include <algorithm>
#include <cmath>

#include "analysis/predict/diagnosis.h"
#include "analysis/predict/interval.h"
#include "analysis/predict/measured_figures.h"
#include "base/wording.h"
#include "models/postgres/parameters.h"

namespace pgstatsim {
namespace {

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
      100.0, 100 * outcome.tps * outcome.per_transaction.cpu_ns.sum() / 1e9 / setup.topology.vcpus);
}

void add_warnings(const std::vector<std::string>& warnings, Prediction& prediction) {
  for (const std::string& warning : warnings) {
    if (std::ranges::count(prediction.warnings, warning) == 0)
      prediction.warnings.push_back(warning);
  }
}

void add_latency(const Outcome& outcome, const std::string& prefix, Prediction& prediction) {
  if (!outcome.transaction_latency) return;
  if (outcome.transaction_latency->total() == 0) {
    add_warnings({"no transaction ended within the run, so there are no latencies; for those, "
                  "give enough statements"},
                 prediction);
    return;
  }
  for (const auto& [name, share] :
       {std::pair{"p50", 0.5}, std::pair{"p99", 0.99}, std::pair{"p999", 0.999}}) {
    prediction.figures[prefix + "latency_" + name + "_ms"] =
        outcome.transaction_latency->quantile_ns(share) / 1e6;
  }
}

void add_waits(const Outcome& outcome, Prediction& prediction) {
  const Usage& usage = outcome.per_transaction;
  // Waits for flushes and row locks are none of the three kinds, and are left out.
  const double other_waits_ns = usage.asleep_ns[Cause::kOwnWork];
  const double active_ns =
      std::max(std::max(usage.active_ns, usage.asleep_ns.sum()) - other_waits_ns, 1.0);
  const double lwlock_ns = usage.asleep_ns[Cause::kLwLockWaits] + usage.asleep_ns[Cause::kReaders];
  const double lwlock_pct = 100 * lwlock_ns / active_ns;
  const double spin_delay_pct = 100 * usage.asleep_ns[Cause::kSpinning] / active_ns;
  prediction.figures.insert({
      {"active_backends", outcome.tps * active_ns / 1e9},
      {"lwlock_backends", outcome.tps * lwlock_ns / 1e9},
      {"spin_delay_backends", outcome.tps * usage.asleep_ns[Cause::kSpinning] / 1e9},
      {"wait_lwlock_pct", lwlock_pct},
      {"wait_spin_delay_pct", spin_delay_pct},
      {"wait_cpu_pct", std::max(0.0, 100 - lwlock_pct - spin_delay_pct)},
  });
}

void add_details(const Pair& shown, const Configuration& base, const Configuration& candidate,
                 double tps_factor, Prediction& prediction) {
  for (const auto& [name, value] : shown.candidate.report.figures) {
    prediction.figures[name] = name.ends_with("_per_s") ? value * tps_factor : value;
  }
  prediction.figures["cores"] = candidate.setup().topology.vcpus;
  prediction.figures["clients"] = candidate.setup().clients;
  prediction.figures["cpu_pct"] = cpu_pct(candidate.setup(), shown.candidate);
  prediction.figures["baseline_cpu_pct"] = cpu_pct(base.setup(), shown.base);
  add_latency(shown.candidate, "", prediction);
  add_latency(shown.base, "baseline_", prediction);
  add_waits(shown.candidate, prediction);
  const Usage& usage = shown.candidate.per_transaction;
  for (std::size_t cause = 0; cause < kCauseNames.size(); ++cause) {
    prediction.time_us[std::string(kCauseNames[cause])] =
        (usage.cpu_ns.values[cause] + usage.asleep_ns.values[cause]) / 1e3;
  }
}

void add_diagnosis(const Setup& setup, const Outcome& outcome, double bare_tps,
                   Prediction& prediction) {
  const ByCause points = loss_points(setup, outcome, bare_tps);
  for (std::size_t cause = 1; cause < kCauseNames.size(); ++cause) {
    prediction.loss_points[std::string(kCauseNames[cause])] = points.values[cause];
  }
  prediction.bottleneck = describe_bottleneck(points);
}

/// A fixed rate caps both throughputs, so what is lost at full load shows as headroom instead.
void add_throughput(double baseline_capacity_tps, double capacity_tps, const Interval& tps_ratio,
                    std::optional<double> rate_tps, Prediction& prediction) {
  const auto served = [&](double tps) { return std::min(tps, rate_tps.value_or(tps)); };
  const auto loss_pct = [&](double tps) {
    return 100 * (1 - (served(tps) / served(baseline_capacity_tps)));
  };
  prediction.figures.insert({
      {"baseline_tps", served(baseline_capacity_tps)},
      {"tps", served(capacity_tps)},
      {"loss_pct", loss_pct(capacity_tps)},
      {"loss_pct_low", loss_pct(baseline_capacity_tps * tps_ratio.high)},
      {"loss_pct_high", loss_pct(baseline_capacity_tps * tps_ratio.low)},
      {"baseline_capacity_tps", baseline_capacity_tps},
      {"capacity_tps", capacity_tps},
      {"capacity_loss_pct", 100 * (1 - (capacity_tps / baseline_capacity_tps))},
      {"capacity_loss_pct_low", 100 * (1 - tps_ratio.high)},
      {"capacity_loss_pct_high", 100 * (1 - tps_ratio.low)},
  });
  if (tps_ratio.is_near_collapse) {
    prediction.warnings.emplace_back(
        "a hot entry is close to collapsing on its spinlock, and where that begins is uncertain, "
        "so the interval includes it; measure before you rely on this many cores");
  }
  if (rate_tps && *rate_tps > kHighestUtilization * capacity_tps) {
    prediction.warnings.push_back("the server manages " + format_number(capacity_tps) +
                                  " TPS at most, so at rate " + format_number(*rate_tps) +
                                  " a backlog grows; latencies are those of full load, without it");
  }
}

void add_elapsed_times(const Setup& base, const Setup& candidate, Prediction& prediction) {
  for (const auto& [setup, prefix] : {std::pair{&base, "baseline_"}, std::pair{&candidate, ""}}) {
    if (!setup->workload.is_bulk_load()) continue;
    prediction.figures[prefix + std::string("elapsed_s")] =
        setup->workload.pieces_to_load * setup->clients /
        prediction.figures.at(prefix + std::string("tps"));
  }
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

  Prediction prediction;
  prediction.machine = candidate.setup().machine.name;
  prediction.evidence = candidate.setup().machine.evidence;
  const std::optional<double> rate_tps = scenario.given_number(kRate);
  add_throughput(anchor.tps_factor * full.base.tps, anchor.tps_factor * full.candidate.tps,
                 tps_ratio_interval(base, full.base, candidate, full.candidate, anchor.work_scale),
                 rate_tps, prediction);

  add_elapsed_times(base.setup(), candidate.setup(), prediction);

  const auto at_rate = [&](const Configuration& server, const Outcome& at_full_load) {
    const bool is_open =
        rate_tps && *rate_tps <= kHighestUtilization * anchor.tps_factor * at_full_load.tps;
    return is_open ? server.run(anchor.work_scale, *rate_tps / anchor.tps_factor) : at_full_load;
  };
  const Pair shown{.base = at_rate(base, full.base),
                   .candidate = at_rate(candidate, full.candidate)};
  add_details(shown, base, candidate, anchor.tps_factor, prediction);

  const Setup& setup = candidate.setup();
  const double bare_tps =
      scenario.has(kAgainst) ? candidate.bare_tps(anchor.work_scale) : full.base.tps;
  add_diagnosis(setup, full.candidate, bare_tps, prediction);

  for (const auto* warnings : {&setup.warnings, &base.setup().warnings, &anchor.warnings,
                               &shown.candidate.report.warnings, &shown.base.report.warnings}) {
    add_warnings(*warnings, prediction);
  }
  const double sampling_points =
      100 * full.candidate.tps / full.base.tps *
      std::hypot(full.base.relative_error, full.candidate.relative_error);
  prediction.figures["sampling_error_points"] = sampling_points;
  if (sampling_points > kNotableSamplingPoints) {
    prediction.warnings.push_back(
        "the run reached its cap with a sampling error of " +
        format_number(std::round(10 * sampling_points) / 10) +
        " points, which the interval includes; average over several seeds");
  }
  return prediction;
}

}  // namespace pgstatsim
