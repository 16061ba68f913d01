#include "analysis/scoring.h"

#include <Eigen/Dense>
#include <cmath>
#include <limits>

#include "analysis/interval.h"

namespace pgstatsim {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Least squares with no negative coefficient, by trying every subset of the few columns.
VectorXd solve_non_negative(const MatrixXd& design, const VectorXd& target) {
  VectorXd best = VectorXd::Zero(design.cols());
  for (unsigned subset = 1; subset < 1U << static_cast<unsigned>(design.cols()); ++subset) {
    MatrixXd normal = design.transpose() * design;
    for (Index column = 0; column < design.cols(); ++column) {
      if (((subset >> static_cast<unsigned>(column)) & 1U) != 0) continue;
      normal.row(column).setZero();
      normal.col(column).setZero();
    }
    const VectorXd trial = normal.ldlt().solve(design.transpose() * target);
    if (trial.minCoeff() >= 0 &&
        (design * trial - target).norm() < (design * best - target).norm()) {
      best = trial;
    }
  }
  return best;
}

/// Fits baseline / tps - 1 as a sum of `terms`, weighted so that relative errors of TPS count.
std::vector<double> predict_by_terms(const std::vector<RivalRow>& rows, const MatrixXd& terms) {
  std::vector<double> predicted;
  for (const RivalRow& wanted : rows) {
    MatrixXd design = terms;
    VectorXd target(terms.rows());
    for (Index index = 0; const RivalRow& row : rows) {
      const double weight =
          wanted.fold >= 0 && row.fold == wanted.fold ? 0 : row.tps / row.baseline_tps;
      design.row(index) *= weight;
      target[index++] = weight * ((row.baseline_tps / row.tps) - 1);
    }
    const double overhead =
        terms.row(std::ssize(predicted)).dot(solve_non_negative(design, target));
    predicted.push_back(wanted.baseline_tps / (1 + overhead));
  }
  return predicted;
}

}  // namespace

std::vector<double> predict_by_constant_cost(const std::vector<RivalRow>& rows) {
  MatrixXd terms(std::ssize(rows), 1);
  for (Index index = 0; const RivalRow& row : rows)
    terms(index++, 0) = row.baseline_tps / row.busy_vcpus;
  return predict_by_terms(rows, terms);
}

std::vector<double> predict_by_scalability_law(const std::vector<RivalRow>& rows) {
  MatrixXd terms(std::ssize(rows), 3);
  for (Index index = 0; const RivalRow& row : rows) {
    const double others = row.busy_vcpus - 1;
    terms.row(index++) << 1, others, row.busy_vcpus * others;
  }
  return predict_by_terms(rows, terms);
}

ModelError estimate_model_error(const std::vector<Residual>& residuals) {
  // No data can show that the error is below these.
  constexpr ModelError kLeast{.floor = 0.004, .slope = 0.02};
  constexpr double kGridRatio = 1.1;
  constexpr int kGridSteps = 45;
  ModelError best = kLeast;
  double least_deviance = std::numeric_limits<double>::infinity();
  for (int floor_step = 0; floor_step < kGridSteps; ++floor_step) {
    for (int slope_step = 0; slope_step < kGridSteps; ++slope_step) {
      const ModelError trial{.floor = kLeast.floor * std::pow(kGridRatio, floor_step),
                             .slope = kLeast.slope * std::pow(kGridRatio, slope_step)};
      double deviance = 0;
      for (const Residual& residual : residuals) {
        const double spread =
            std::hypot(model_error(trial.floor, trial.slope, residual.tps_ratio), residual.noise);
        deviance += std::pow(residual.error / spread, 2) + (2 * std::log(spread));
      }
      if (deviance >= least_deviance) continue;
      least_deviance = deviance;
      best = trial;
    }
  }
  return best;
}

}  // namespace pgstatsim
