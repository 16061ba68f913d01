#include "analysis/fit/cost_fit.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <map>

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

/// A step or a round that leaves this share of the misfit has gained no more than sampling can.
constexpr double kSlowStep = 0.99;
constexpr double kSlowRound = 0.97;

/// The harmonic mean of differences in opposite directions, and 0 where their signs differ. That
/// takes out most slopes that are only sampling noise.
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

  FittedCosts fit_without(const std::vector<std::size_t>& left_out) {
    const VectorXd included = all_but(left_out);
    Point point = evaluate(VectorXd::Zero(log_spreads_.size()));
    bool has_converged = false;
    for (int round = 1; round <= plan_.most_rounds && !has_converged; ++round) {
      const double before = misfit(point, included);
      jacobian_ = agreed_slopes(differentiate(point, -kLogDifferenceStep),
                                differentiate(point, kLogDifferenceStep));
      for (bool is_gaining = true; is_gaining;) is_gaining = descend(point, included);
      has_converged = misfit(point, included) >= kSlowRound * before;
      plan_.report_progress("without " + std::to_string(left_out.size()) + " rows, round " +
                            std::to_string(round) + ": misfit " +
                            format_number(misfit(point, included)));
    }
    FittedCosts fit = summarize(point, included);
    fit.has_converged = has_converged;
    return fit;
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

  /// The fits share their first runs, around the priors, which no measurement has steered.
  const Point& evaluate(const VectorXd& log_factors) {
    const auto [found, is_new] = points_.try_emplace({log_factors.begin(), log_factors.end()});
    if (is_new) found->second = predict_at(log_factors);
    return found->second;
  }

  Point predict_at(const VectorXd& log_factors) const {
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

  MatrixXd differentiate(const Point& point, double log_step) {
    MatrixXd slopes(point.residuals.size(), log_spreads_.size());
    for (Index index = 0; index < log_spreads_.size(); ++index) {
      VectorXd moved = point.log_factors;
      moved[index] += log_step;
      slopes.col(index) = (evaluate(moved).residuals - point.residuals) / log_step;
    }
    return slopes;
  }

  /// Levenberg's method: a step that fails is tried again with more damping, which holds back the
  /// unknowns that the rows say least about. Returns whether that gained much.
  bool descend(Point& point, const VectorXd& included) {
    const double before = misfit(point, included);
    for (const double damping : {0.0, 30.0, 300.0, 3000.0}) {
      const Point& trial =
          evaluate(bounded(point.log_factors + step_from(point, included, damping)));
      correct_slopes(point, trial);
      if (misfit(trial, included) >= before) continue;
      point = trial;
      return misfit(point, included) < kSlowStep * before;
    }
    return false;
  }

  /// Broyden's update, where the step is long enough to tell a slope from noise.
  void correct_slopes(const Point& from, const Point& to) {
    const VectorXd step = to.log_factors - from.log_factors;
    if (step.norm() < 2 * kLogDifferenceStep) return;
    const VectorXd surprise = to.residuals - from.residuals - (jacobian_ * step);
    jacobian_ += surprise * step.transpose() / step.squaredNorm();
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
    return step * kLongestLogStep / std::max(kLongestLogStep, step.cwiseAbs().maxCoeff());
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
  std::map<std::vector<double>, Point> points_;
  MatrixXd jacobian_;
};

}  // namespace

std::vector<FittedCosts> fit_costs(const FitPlan& plan, const Context& context) {
  Fitter fitter(plan, context);
  std::vector<FittedCosts> fits;
  fits.reserve(plan.left_out.size());
  for (const auto& left_out : plan.left_out) fits.push_back(fitter.fit_without(left_out));
  return fits;
}

}  // namespace pgstatsim
