#include "analysis/predict/interval.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/predict/model_error.h"
#include "models/features/stat_statements/module/costs.h"

namespace pgstatsim {
namespace {

constexpr double kNormalQuantile95 = 1.6449;

/// However small an overhead is, its size is known to within a factor of about 2.5.
constexpr double kLargestRelativeError = 0.55;

/// What a profile gives for its own machine is taken to double on any other.
constexpr double kExtrapolationFactor = 2;

/// How far the analytic model strays from the simulator, for each unit of the share lost.
constexpr double kAnalyticErrorSlope = 0.08;

/// Spinning is a small part of a healthy server's time and the most of a collapsed one's. Any
/// line between tells them apart.
constexpr double kCollapsedSpinningPerOwnWork = 0.25;

/// The costs that set where a collapse begins are known to about this factor.
constexpr double kEdgeUncertainty = 2;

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

Costs with_earlier_collapse(Costs costs) {
  costs[pgss::kCounterTransfers] *= kEdgeUncertainty;
  costs.spinner_transfers *= kEdgeUncertainty;
  return costs;
}

}  // namespace

bool has_collapsed(const Outcome& outcome) {
  const Usage& usage = outcome.per_transaction;
  return usage.cpu_ns(&causes::kSpinning) >
         kCollapsedSpinningPerOwnWork * usage.cpu_ns(&causes::kOwnWork);
}

double log_ratio_error(const Configuration& candidate, double tps_ratio) {
  const Machine& machine = candidate.setup().machine;
  return (machine.evidence == "extrapolated" ? kExtrapolationFactor : 1) *
         model_error(machine.uncertainty.model_error_floor, machine.uncertainty.model_error_slope,
                     tps_ratio);
}

std::optional<double> tps_if_collapsed(const Configuration& server, double work_scale, double tps) {
  return server.analytic().tps_after_collapse(with_earlier_collapse(server.setup().machine.costs),
                                              work_scale, tps);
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

Interval interval_with_collapse(const FullLoad& full, double work_scale) {
  const Configuration& base = *full.base.configuration;
  const Configuration& candidate = *full.candidate.configuration;
  const Outcome& base_outcome = full.base.outcome;
  const Outcome& candidate_outcome = full.candidate.outcome;
  Interval interval = tps_ratio_interval(full, work_scale);
  // A collapse is a jump, which no derivative sees coming. A base with statistics may jump too.
  if (base.has_statistics() || has_collapsed(candidate_outcome)) return interval;
  const std::optional<double> collapsed_tps =
      tps_if_collapsed(candidate, work_scale, candidate_outcome.tps);
  if (collapsed_tps && *collapsed_tps < interval.low * base_outcome.tps) {
    interval.low = *collapsed_tps / base_outcome.tps;
    interval.is_near_collapse = true;
  }
  return interval;
}

}  // namespace pgstatsim
