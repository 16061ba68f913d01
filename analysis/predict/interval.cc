#include "analysis/predict/interval.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "analysis/predict/model_error.h"
#include "base/roots.h"

namespace pgstatsim {
namespace {

/// However small an overhead is, its size is known to within a factor of about 2.5.
constexpr double kLargestRelativeError = 0.55;

/// What a profile gives for its own machine is taken to double on any other.
constexpr double kExtrapolationFactor = 2;

/// How far the analytic model strays from the simulator, for each unit of the share lost.
constexpr double kAnalyticErrorSlope = 0.08;

/// Spinning is a small part of a healthy server's time and the most of a collapsed one's. Any
/// line between tells them apart.
constexpr double kCollapsedSpinningPerOwnWork = 0.25;

/// No fit knows the time of a contended hand-over better than this, in its logarithm.
constexpr double kLeastHandOverError = 0.1;

/// The risk of a collapse is looked for within so many of those errors.
constexpr double kFurthestErrors = 3.5;

/// The variance of the log ratio that the costs' covariance implies, to first order.
double cost_variance(const Configuration& base, const Configuration& candidate, double work_scale) {
  const Uncertainty& uncertainty = candidate.setup().machine.uncertainty;
  const std::size_t count = uncertainty.costs.size();
  std::vector<double> gradient(count);
  for (const auto& [server, sign] : {std::pair{&candidate, 1.0}, std::pair{&base, -1.0}}) {
    const std::vector<double> slopes =
        server->analytic().log_tps_slopes(work_scale, uncertainty.costs);
    for (std::size_t index = 0; index < count; ++index) gradient[index] += sign * slopes[index];
  }
  double variance = 0;
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t column = 0; column < count; ++column) {
      variance +=
          gradient[row] * uncertainty.log_covariance[(row * count) + column] * gradient[column];
    }
  }
  return std::max(variance, 0.0);
}

double extrapolation_factor(const Machine& machine) {
  return machine.evidence == "extrapolated" ? kExtrapolationFactor : 1;
}

/// Where a lock takes nearly all the throughput, the model's error is that of the lock's time.
double log_hand_over_error(const Configuration& server) {
  const Machine& machine = server.setup().machine;
  return extrapolation_factor(machine) *
         std::max(machine.uncertainty.model_error_slope, kLeastHandOverError);
}

}  // namespace

bool has_collapsed(const Outcome& outcome) {
  const Usage& usage = outcome.per_transaction;
  return usage.cpu_ns(&causes::kSpinning) >
         kCollapsedSpinningPerOwnWork * usage.cpu_ns(&causes::kOwnWork);
}

double log_ratio_error(const Configuration& candidate, double tps_ratio) {
  const Machine& machine = candidate.setup().machine;
  return extrapolation_factor(machine) * model_error(machine.uncertainty.model_error_floor,
                                                     machine.uncertainty.model_error_slope,
                                                     tps_ratio);
}

double slowest_hand_over_factor(const Configuration& server) {
  return std::exp(kNormalQuantile95 * log_hand_over_error(server));
}

Collapse collapse_of(const Configuration& server, double work_scale) {
  const AnalyticModel::LongRun run = server.analytic().long_run(work_scale);
  const auto excess = [&](double errors) {
    return run.states(std::exp(errors * log_hand_over_error(server))).collapsed_share - 0.5;
  };
  Collapse collapse{.time_share = run.states().collapsed_share};
  if (excess(kFurthestErrors) <= 0) return collapse;
  collapse.risk = excess(-kFurthestErrors) >= 0
                      ? 1
                      : std::erfc(find_root(excess, -kFurthestErrors, kFurthestErrors, 1e-3) /
                                  std::numbers::sqrt2) /
                            2;
  return collapse;
}

Interval tps_ratio_interval(const FullLoad& full, double work_scale) {
  const Configuration& base = *full.base.configuration;
  const Configuration& candidate = *full.candidate.configuration;
  const Outcome& base_outcome = full.base.outcome;
  const Outcome& candidate_outcome = full.candidate.outcome;
  const double ratio = full.tps_ratio();
  const double overhead = -std::log(ratio);
  const double own_error = log_ratio_error(candidate, ratio);
  const double analytic_error =
      candidate.is_simulated() ? 0 : model_error(0, kAnalyticErrorSlope, ratio);
  const double error =
      std::hypot(own_error, analytic_error, std::sqrt(cost_variance(base, candidate, work_scale)));
  const double sampling =
      kNormalQuantile95 * std::hypot(base_outcome.relative_error, candidate_outcome.relative_error);

  // Errors scale an overhead and so cannot change its sign; only sampling can.
  const double size = std::abs(overhead);
  const double log_spread =
      size == 0 ? 0 : kNormalQuantile95 * std::min(error / size, kLargestRelativeError);
  const double towards_zero = std::hypot(size * -std::expm1(-log_spread), sampling);
  const double away_from_zero = std::hypot(size * std::expm1(log_spread), sampling);
  const double up = overhead >= 0 ? away_from_zero : towards_zero;
  const double down = overhead >= 0 ? towards_zero : away_from_zero;
  return {.low = ratio * std::exp(-up), .high = ratio * std::exp(down)};
}

Interval widened(const Interval& interval, double tps_ratio, double log_down, double log_up) {
  const double highest = std::max({interval.high, tps_ratio * std::exp(log_up), 1.0});
  return {
      .low = tps_ratio * std::exp(-std::hypot(std::log(interval.low / tps_ratio), log_down)),
      .high = std::min(
          tps_ratio * std::exp(std::hypot(std::log(interval.high / tps_ratio), log_up)), highest)};
}

Interval interval_with_collapse(const FullLoad& full, double work_scale) {
  Interval interval = tps_ratio_interval(full, work_scale);
  const auto base = full.base.configuration->analytic().long_run(work_scale);
  const auto candidate = full.candidate.configuration->analytic().long_run(work_scale);
  const double slowest = slowest_hand_over_factor(*full.candidate.configuration);
  // Near the edge of a collapse, no derivative tells what an error in the lock's time does.
  for (const double factor : {1 / slowest, slowest}) {
    const double ratio = full.tps_ratio() * (candidate.tps(factor) / candidate.tps()) /
                         (base.tps(factor) / base.tps());
    interval.low = std::min(interval.low, ratio);
    interval.high = std::max(interval.high, std::min(ratio, std::max(1.0, full.tps_ratio())));
  }
  return interval;
}

}  // namespace pgstatsim
