#include "analysis/fit/rivals.h"

#include <Eigen/Cholesky>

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

}  // namespace pgstatsim
