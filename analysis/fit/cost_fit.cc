#include "analysis/fit/cost_fit.h"

#include <Eigen/Dense>
#include <algorithm>
#include <cmath>

#include "base/wording.h"

namespace pgstatsim {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double kBoundInSpreads = 3;
constexpr double kHuberThreshold = 2;

/// Wide, so that the sampling noise of a run does not pass for a slope.
constexpr double kLogDifferenceStep = 0.2;
constexpr double kLongestLogStep = 0.7;
constexpr int kStepsOfAFold = 8;
constexpr double kSlowProgress = 0.995;

/// The harmonic mean of differences in opposite directions, and 0 where their signs differ. A run
/// that tips into a collapse by chance gives a huge slope in only one of them.
MatrixXd agreed_slopes(const MatrixXd& first, const MatrixXd& second) {
  return first.binaryExpr(second, [](double one, double other) {
    return one * other > 0 ? 2 * one * other / (one + other) : 0.0;
  });
}

class Fitter {
 public:
  Fitter(const FitPlan& plan, const Context& context)
      : plan_(plan),
        context_(context),
        prior_(context.machines.profile(plan.profile)),
        log_spreads_(std::ssize(plan.unknowns)),
        upper_bounds_(log_spreads_.size()) {
    prior_.uncertainty = {};
    for (Index index = 0; const Unknown& unknown : plan.unknowns) {
      log_spreads_[index] = std::log(unknown.prior_spread);
      upper_bounds_[index] = kBoundInSpreads * log_spreads_[index];
      for (const std::string& name : unknown.costs) {
        const Cost& cost = find_cost(all_costs(), name);
        upper_bounds_[index] =
            std::min(upper_bounds_[index], std::log(cost.max / prior_.costs[cost]));
      }
      ++index;
    }
  }

  FittedCosts fit_all() {
    const VectorXd included = VectorXd::Ones(std::ssize(plan_.observations));
    VectorXd start(log_spreads_.size());
    for (Index index = 0; const Unknown& unknown : plan_.unknowns) {
      start[index++] = std::log(unknown.first_factor);
    }
    best_ = evaluate(bounded(start));
    MatrixXd earlier = differentiate(-kLogDifferenceStep);
    for (int step = 0; step < plan_.steps; ++step) {
      MatrixXd latest = differentiate(step % 2 == 0 ? kLogDifferenceStep : -kLogDifferenceStep);
      jacobian_ = agreed_slopes(earlier, latest);
      earlier = std::move(latest);
      descend(best_, included);
      plan_.report_progress("step " + std::to_string(step + 1) + " of " +
                            std::to_string(plan_.steps) + ": misfit " +
                            format_number(misfit(best_, included)));
    }
    return summarize(best_, included);
  }

  /// From the priors, with fresh derivatives at every step. It suits the analytic model.
  VectorXd search_without(const std::vector<std::size_t>& left_out) {
    const VectorXd included = all_but(left_out);
    best_ = evaluate(VectorXd::Zero(log_spreads_.size()));
    for (int step = 0; step < plan_.analytic_steps; ++step) {
      jacobian_ = differentiate(step % 2 == 0 ? kLogDifferenceStep : -kLogDifferenceStep);
      descend(best_, included);
    }
    return best_.log_factors;
  }

  FittedCosts fit_without(const std::vector<std::size_t>& left_out, const VectorXd& start) const {
    const VectorXd included = all_but(left_out);
    Point point = evaluate(start);
    for (int step = 0; step < kStepsOfAFold; ++step) {
      const double before = misfit(point, included);
      if (!descend(point, included) || misfit(point, included) > kSlowProgress * before) break;
    }
    plan_.report_progress("a fold: misfit " + format_number(misfit(point, included)) +
                          ", where the full fit has " + format_number(misfit(best_, included)));
    return summarize(point, included);
  }

 private:
  struct Point {
    VectorXd log_factors;
    VectorXd residuals;  // In units of noise.
    std::vector<double> predicted;
  };

  VectorXd all_but(const std::vector<std::size_t>& left_out) const {
    VectorXd included = VectorXd::Ones(std::ssize(plan_.observations));
    for (const std::size_t row : left_out) included[static_cast<Index>(row)] = 0;
    return included;
  }

  Point evaluate(const VectorXd& log_factors) const {
    Machine machine = prior_;
    for (Index index = 0; const Unknown& unknown : plan_.unknowns) {
      for (const std::string& name : unknown.costs) {
        machine.costs[find_cost(all_costs(), name)] *= std::exp(log_factors[index]);
      }
      ++index;
    }
    Context context = context_;
    context.machines.add(plan_.profile, machine);
    Point point{.log_factors = log_factors,
                .residuals = VectorXd(std::ssize(plan_.observations)),
                .predicted = {}};
    for (const Expectation& expectation : expect_all(plan_.observations, context, plan_.effort)) {
      const Observation& observation = plan_.observations[point.predicted.size()];
      point.residuals[std::ssize(point.predicted)] =
          observation.residual(expectation.value) / observation.noise;
      point.predicted.push_back(expectation.value);
    }
    return point;
  }

  MatrixXd differentiate(double log_step) const {
    MatrixXd slopes(best_.residuals.size(), log_spreads_.size());
    for (Index index = 0; index < log_spreads_.size(); ++index) {
      VectorXd moved = best_.log_factors;
      moved[index] += log_step;
      slopes.col(index) = (evaluate(moved).residuals - best_.residuals) / log_step;
    }
    return slopes;
  }

  /// Levenberg's method: a step that fails is tried again with more damping, which holds back the
  /// unknowns that the rows say least about. Returns whether `point` moved.
  bool descend(Point& point, const VectorXd& included) const {
    for (const double damping : {0.0, 30.0, 300.0, 3000.0}) {
      Point trial = evaluate(bounded(point.log_factors + step_from(point, included, damping)));
      if (misfit(trial, included) >= misfit(point, included)) continue;
      point = std::move(trial);
      return true;
    }
    return false;
  }

  static VectorXd weights_of(const Point& point, const VectorXd& included) {
    return included.array() * (kHuberThreshold / point.residuals.array().abs()).min(1.0);
  }

  MatrixXd information(const VectorXd& weights) const {
    MatrixXd matrix = jacobian_.transpose() * weights.asDiagonal() * jacobian_;
    matrix.diagonal() += log_spreads_.cwiseAbs2().cwiseInverse();
    return matrix;
  }

  VectorXd step_from(const Point& point, const VectorXd& included, double damping) const {
    const VectorXd weights = weights_of(point, included);
    VectorXd descent = -(jacobian_.transpose() * weights.cwiseProduct(point.residuals)) -
                       point.log_factors.cwiseQuotient(log_spreads_.cwiseAbs2());
    MatrixXd matrix = information(weights);
    matrix.diagonal().array() += damping;
    // An unknown that presses against its bound stays there, and the others do without it.
    const VectorXd nudged = bounded(point.log_factors + (1e-6 * descent.cwiseSign()));
    for (Index index = 0; index < descent.size(); ++index) {
      if (nudged[index] == point.log_factors[index]) matrix(index, index) *= 1e9;
    }
    const VectorXd step = matrix.ldlt().solve(descent);
    return step * std::min(1.0, kLongestLogStep / step.cwiseAbs().maxCoeff());
  }

  VectorXd bounded(const VectorXd& log_factors) const {
    return log_factors.cwiseMax(-kBoundInSpreads * log_spreads_).cwiseMin(upper_bounds_);
  }

  double misfit(const Point& point, const VectorXd& included) const {
    const auto sizes = point.residuals.array().abs();
    const auto quadratic = sizes.min(kHuberThreshold);
    return (included.array() * quadratic * ((2 * sizes) - quadratic)).sum() +
           point.log_factors.cwiseQuotient(log_spreads_).squaredNorm();
  }

  FittedCosts summarize(const Point& point, const VectorXd& included) const {
    const VectorXd weights = weights_of(point, included);
    // Rows that scatter more than their noise says pin the costs down that much less.
    const double scatter = std::max(1.0, weights.dot(point.residuals.cwiseAbs2()) / included.sum());
    const Index count = log_spreads_.size();
    const MatrixXd covariance =
        information(weights / scatter).ldlt().solve(MatrixXd::Identity(count, count));
    std::vector<double> errors;
    for (const Observation& observation : plan_.observations) {
      const VectorXd slopes = jacobian_.row(std::ssize(errors));
      errors.push_back(observation.noise * std::sqrt(slopes.dot(covariance * slopes)));
    }
    const VectorXd factors = point.log_factors.array().exp();
    return {.factors = {factors.begin(), factors.end()},
            .log_covariance = {covariance.data(), covariance.data() + covariance.size()},
            .predicted = point.predicted,
            .standard_errors = errors};
  }

  const FitPlan& plan_;
  const Context& context_;
  Machine prior_;
  VectorXd log_spreads_;
  VectorXd upper_bounds_;
  Point best_;
  MatrixXd jacobian_;
};

FitPlan on_analytic_model(FitPlan plan) {
  for (Observation& observation : plan.observations) {
    for (Scenario& scenario : observation.scenarios) scenario.set("model", "analytic");
  }
  return plan;
}

}  // namespace

std::vector<FittedCosts> fit_costs(const FitPlan& plan, const Context& context) {
  Fitter fitter(plan, context);
  std::vector<FittedCosts> fits{fitter.fit_all()};
  const FitPlan rough_plan = on_analytic_model(plan);
  for (const std::vector<std::size_t>& left_out : plan.folds) {
    // From the full fit a search would hardly move, and the rows left out would leak in.
    VectorXd start = VectorXd::Zero(std::ssize(plan.unknowns));
    if (plan.analytic_steps > 0) start = Fitter(rough_plan, context).search_without(left_out);
    fits.push_back(fitter.fit_without(left_out, start));
  }
  return fits;
}

}  // namespace pgstatsim
