#include "analysis/predict/anchor.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/roots.h"
#include "base/wording.h"

namespace pgstatsim {
namespace {

/// No real statement and round trip take under a fiftieth of a select by primary key.
constexpr double kLogLeastScale = -4;
constexpr double kLogMostScale = 30;
constexpr int kMostRuns = 12;
constexpr double kNotableMiss = 0.05;

/// A run has reached the figure within this miss and so many standard errors of its own.
constexpr double kTolerableMiss = 0.005;
constexpr double kTolerableErrors = 2;

/// What the best run lacks of the figure beyond this is more than its sampling error.
constexpr double kReachableShare = 0.98;

/// The search's steps in the logarithm of the work. It goes down more warily, as a lock may lie
/// that way, and it takes no sensitivity below the third, which would fling it far.
constexpr double kLongestStepDown = 1;
constexpr double kLongestStepUp = 2;
constexpr double kLeastStepSensitivity = 0.1;

/// The analytic search steps this far past where a crossing can first be, to have it bracketed.
constexpr double kLogOvershoot = 0.1;

/// A figure this many times the analytic ceiling is not worth simulating.
constexpr double kMostCeilingError = 30;

/// Below this, a change of the work moves the throughput too little to be told from it.
constexpr double kLeastSensitivity = 0.25;

double analytic_tps(const Configuration& server, double log_scale) {
  return server.analytic().tps(std::exp(log_scale));
}

/// Where a lock limits throughput, less work can lower it. So the search comes from the side of
/// much work, and takes the first crossing.
double analytic_log_scale(const Configuration& server, double tps) {
  const auto excess = [&](double log_scale) {
    return std::log(tps / analytic_tps(server, log_scale));
  };
  double high = kLogMostScale;
  double at_high = excess(high);
  while (high > kLogLeastScale) {
    // Throughput is at most inversely proportional to the work, so this barely passes a crossing.
    const double low = std::max(high - at_high - kLogOvershoot, kLogLeastScale);
    at_high = excess(low);
    if (at_high <= 0) return find_root(excess, low, high, 1e-6);
    high = low;
  }
  return kLogLeastScale;
}

}  // namespace

double sensitivity_to_work(const AnalyticModel& model, double scale) {
  constexpr double kStep = 1.1;
  return std::log(model.tps(scale / kStep) / model.tps(scale * kStep)) /
         std::log(model.own_work_ns(scale * kStep) / model.own_work_ns(scale / kStep));
}

void refuse_out_of_reach(const Configuration& server, double tps, double ceiling_tps,
                         std::string_view name) {
  throw InputError(std::string(name) + " " + format_number(tps) + " is out of reach: with " +
                   format_number(server.setup().clients) + " clients on " +
                   format_number(server.setup().topology.vcpus) + " vCPUs of " +
                   server.setup().machine.name + ", the model's ceiling is about " +
                   format_number(ceiling_tps) +
                   " TPS; check the scenario, or say with --anchor where the figure was measured");
}

double slowest_log_scale(const Configuration& server, double tps) {
  const auto excess = [&](double log_scale) {
    return std::log(tps / server.bare_tps(std::exp(log_scale)));
  };
  return find_root(excess, kLogLeastScale, kLogMostScale, 1e-3);
}

Crossing find_crossing(const Configuration& server, double tps, std::string_view name) {
  double log_scale = analytic_log_scale(server, tps);
  if (log_scale <= kLogLeastScale && server.is_simulated()) {
    const double rough_tps = std::max(analytic_tps(server, log_scale), analytic_tps(server, 0));
    if (kMostCeilingError * rough_tps < tps) refuse_out_of_reach(server, tps, rough_tps, name);
    // The analytic ceiling may be too low, so start where the lock is least the limit.
    log_scale = std::max(slowest_log_scale(server, tps) - kLogOvershoot, 0.0);
  }

  Anchor best;
  double best_miss = std::numeric_limits<double>::infinity();
  double ceiling_tps = 0;
  double too_little = -std::numeric_limits<double>::infinity();
  double too_much = std::numeric_limits<double>::infinity();
  double sensitivity = 1;
  double last_log_scale = 0;
  double last_miss = 0;
  bool is_reached = false;
  for (int run = 0; run < kMostRuns; ++run) {
    Outcome outcome = server.run(std::exp(log_scale));
    const double miss = std::log(outcome.tps / tps);
    const double tolerance = kTolerableMiss + (kTolerableErrors * outcome.relative_error);
    ceiling_tps = std::max(ceiling_tps, outcome.tps);
    if (std::abs(miss) < best_miss) {
      best_miss = std::abs(miss);
      best = {.work_scale = std::exp(log_scale),
              .tps_factor = tps / outcome.tps,
              .outcome = std::move(outcome)};
    }
    is_reached = std::abs(miss) <= tolerance;
    if (is_reached || (miss < 0 && log_scale <= kLogLeastScale)) break;

    (miss > 0 ? too_little : too_much) = log_scale;
    if (run > 0) {
      sensitivity =
          std::clamp((last_miss - miss) / (log_scale - last_log_scale), kLeastStepSensitivity, 1.0);
    }
    last_log_scale = log_scale;
    last_miss = miss;
    log_scale =
        std::max(log_scale + std::clamp(miss / sensitivity, -kLongestStepDown, kLongestStepUp),
                 kLogLeastScale);
    if (std::isfinite(too_much - too_little) &&
        (log_scale <= too_little || log_scale >= too_much)) {
      log_scale = (too_little + too_much) / 2;
    }
  }
  const bool is_within_reach = is_reached || ceiling_tps >= kReachableShare * tps;
  if (!is_reached && best_miss > kNotableMiss) {
    best.warnings.push_back("the model cannot reproduce " + std::string(name) + " to within " +
                            format_number(std::floor(100 * best_miss)) +
                            "%, so its throughputs are scaled to match; measure with fewer "
                            "clients, and give their number in --anchor");
  }

  if (server.has_statistics() &&
      sensitivity_to_work(server.analytic(), best.work_scale) < kLeastSensitivity) {
    best.warnings.push_back(std::string(name) +
                            " is close to what the locks allow, so it says little of how long the "
                            "statements themselves take, and the loss may be far off; measure with "
                            "fewer clients, and give their number in --anchor");
  }
  return {
      .anchor = std::move(best), .is_within_reach = is_within_reach, .ceiling_tps = ceiling_tps};
}

Anchor solve_anchor(const Configuration& server, double tps, std::string_view name) {
  Crossing crossing = find_crossing(server, tps, name);
  if (!crossing.is_within_reach) refuse_out_of_reach(server, tps, crossing.ceiling_tps, name);
  return std::move(crossing.anchor);
}

Anchor solve_cpu_time_anchor(const Configuration& server, std::optional<double> rate_tps,
                             double cpu_ms) {
  // Beyond this, waits for locks would be taken for the statements' own work.
  constexpr double kMostBusyShare = 0.7;
  const double most_tps = kMostBusyShare * server.setup().busy_vcpus() * 1e3 / cpu_ms;
  const double tps = std::min(rate_tps.value_or(most_tps), most_tps);
  const auto excess = [&](double log_scale) {
    const Outcome outcome = server.estimate({.work_scale = std::exp(log_scale), .rate_tps = tps});
    return std::log(outcome.per_transaction.cpu_ns() / 1e6 / cpu_ms);
  };
  return {.work_scale = std::exp(find_root(excess, kLogLeastScale, kLogMostScale, 1e-6))};
}

double busy_pct_at(const Configuration& server, double work_scale, double rate_tps) {
  const Drive drive{.work_scale = work_scale, .rate_tps = rate_tps};
  const double cpu_ns = server.estimate(drive).per_transaction.cpu_ns();
  return 100 * rate_tps * cpu_ns / 1e9 / server.setup().topology.vcpus;
}

Anchor solve_cpu_anchor(const Configuration& server, double rate_tps, double cpu_pct) {
  const auto busy_pct = [&](double log_scale) {
    return busy_pct_at(server, std::exp(log_scale), rate_tps);
  };
  if (busy_pct(kLogLeastScale) > cpu_pct) {
    throw InputError("observed_cpu_pct " + format_number(cpu_pct) + " is out of reach: rate " +
                     format_number(rate_tps) + " takes at least " +
                     format_number(busy_pct(kLogLeastScale)) + "% of " +
                     format_number(server.setup().topology.vcpus) + " vCPUs; check the machine");
  }
  const auto excess = [&](double log_scale) { return std::log(busy_pct(log_scale) / cpu_pct); };
  return {.work_scale = std::exp(find_root(excess, kLogLeastScale, kLogMostScale, 1e-6))};
}

}  // namespace pgstatsim
