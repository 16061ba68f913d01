#include "analysis/inference/rate_mixture.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>

namespace pgstatsim::inference {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Keys at a rate go as that rate to the minus this power, which is 1/s for Zipf's law.
constexpr std::array kExponents{0.3, 0.5, 0.6, 0.7, 0.77, 0.84, 0.91, 1.0, 1.1, 1.25, 1.5, 2.0};

/// What an endless part beside a recurring one must gain in log likelihood, as one more unknown.
constexpr double kCostOfEndlessPart = 1.5;

/// The values in one and the same statement are rarely of both kinds.
constexpr double kCostOfEndlessPartOfOne = 12;
constexpr int kCorrectingSteps = 60;
constexpr int kStepsToBestFit = 400;

/// The half deviance that a true mixture may have for each row, since Survival is not exact.
constexpr double kKernelErrorPerRow = 0.02;
constexpr double kStrayRows = 0.02;

/// Against all recurring workloads together, the prior odds of one that is all endless.
constexpr double kOddsOfAllEndless = 0.5;

/// A law that starts below the frequent queries and is no pool is unusual. To save time only one in
/// so many of them is tried, each with the prior after it.
constexpr Index kUnusualLawStride = 3;
constexpr double kPriorOfUnusualLaw = 0.2;

MatrixXd rows_per_call(const Survival& survival) {
  MatrixXd kernel(survival.bins(), survival.rates().size());
  for (Index column = 0; const Survival::Rate& rate : survival.rates()) {
    kernel.col(column++) = Eigen::Map<const VectorXd>(rate.rows.data(), kernel.rows());
  }
  return kernel;
}

/// Expectation-maximization for Poisson counts. It leaves alone what the rows do not speak of.
VectorXd explain(const MatrixXd& kernel, const VectorXd& rows, VectorXd calls, int steps) {
  const VectorXd totals = kernel.colwise().sum().transpose().array() + 1e-300;
  for (int step = 0; step < steps; ++step) {
    const VectorXd ratios = rows.array() / ((kernel * calls).array() + 1e-300);
    calls.array() *= (kernel.transpose() * ratios).array() / totals.array();
  }
  return calls;
}

/// Calls that put equally many rows into the export at each rate.
VectorXd even_calls(const MatrixXd& kernel, double rows) {
  const VectorXd totals = kernel.colwise().sum().transpose();
  return (totals.array() > 0).select(rows / static_cast<double>(kernel.cols()) / totals.array(), 0);
}

double half_deviance(const VectorXd& rows, const VectorXd& expected) {
  const auto mean = expected.array() + kStrayRows;
  return ((rows.array() * ((rows.array() + 1e-300) / mean).log()) - rows.array() + mean).sum();
}

/// A power law over the rates from `first` to `last`, and an endless part.
struct Hypothesis {
  double exponent = 1;
  Index first = 0;
  Index last = -1;
  double recurring_scale = 0;
  double endless_calls = 0;
  double half_deviance = 0;
  double weight = 1;  ///< The prior, and later the posterior.
};

class Hypotheses {
 public:
  Hypotheses(const Survival& survival, const MatrixXd& kernel, const VectorXd& rows,
             double cost_of_endless_part)
      : survival_(survival),
        kernel_(kernel),
        rows_(rows),
        endless_(kernel.cols() - 1),
        cost_of_endless_part_(cost_of_endless_part) {
    for (const double exponent : kExponents) {
      for (Index first = 0; first < endless_; ++first) add_power_laws(exponent, first);
    }
    double recurring_prior = 0;
    for (const Hypothesis& hypothesis : all_) recurring_prior += hypothesis.weight;
    const double calls = rows[0] / kernel(0, endless_);
    all_.push_back({.endless_calls = calls,
                    .half_deviance = half_deviance(rows, calls * kernel.col(endless_)),
                    .weight = kOddsOfAllEndless * recurring_prior});
    weigh();
  }

  /// Of the likeliest kind alone: all endless, none endless, or some.
  VectorXd mean_calls() const {
    std::array<double, 3> weight_of_kind{};
    for (const Hypothesis& one : all_) weight_of_kind[kind_of(one)] += one.weight;
    const std::size_t kind = std::ranges::max_element(weight_of_kind) - weight_of_kind.begin();
    VectorXd calls = VectorXd::Zero(kernel_.cols());
    for (const Hypothesis& one : all_) {
      if (kind_of(one) != kind || one.weight < 1e-7) continue;
      for (Index rate = one.first; rate <= one.last; ++rate) {
        calls[rate] += one.weight * one.recurring_scale * shape(one.exponent, rate);
      }
      calls[endless_] += one.weight * one.endless_calls;
    }
    return calls / weight_of_kind[kind];
  }

  double endless_calls_at(double quantile) const {
    for (const Hypothesis& one : all_) {
      quantile -= one.weight;
      if (quantile <= 0) return one.endless_calls;
    }
    return all_.back().endless_calls;
  }

 private:
  static std::size_t kind_of(const Hypothesis& one) {
    if (one.last < one.first) return 0;
    return one.endless_calls == 0 ? 1 : 2;
  }

  double shape(double exponent, Index rate) const {
    return std::pow(survival_.rates()[rate].calls_per_key, 1 - exponent);
  }

  void add_power_laws(double exponent, Index first) {
    MatrixXd parts(kernel_.rows(), 2);
    parts << VectorXd::Zero(kernel_.rows()), kernel_.col(endless_);
    for (Index last = first; last < endless_; ++last) {
      parts.col(0) += shape(exponent, last) * kernel_.col(last);
      // Workloads go on from their frequent queries, or have a pool of equally rare ones.
      const bool is_pool = last - first < 2;
      if ((first > 0 && !is_pool && (first + last) % kUnusualLawStride != 0) ||
          parts.col(0).sum() == 0)
        continue;
      Hypothesis one{.exponent = exponent,
                     .first = first,
                     .last = last,
                     .recurring_scale = rows_.sum() / parts.col(0).sum(),
                     .weight = first == 0 || is_pool ? 1 : kPriorOfUnusualLaw};
      one.half_deviance = half_deviance(rows_, one.recurring_scale * parts.col(0));
      all_.push_back(one);

      // Endless queries have one call, so the other bins fix the recurring part.
      const Index others = rows_.size() - 1;
      one.recurring_scale = rows_.tail(others).sum() / (parts.col(0).tail(others).sum() + 1e-300);
      one.endless_calls = (rows_[0] - (one.recurring_scale * parts(0, 0))) / parts(0, 1);
      if (one.endless_calls <= 0 || one.recurring_scale == 0) continue;
      one.half_deviance =
          half_deviance(rows_, parts * Eigen::Vector2d(one.recurring_scale, one.endless_calls));
      one.weight *= std::exp(-cost_of_endless_part_);
      all_.push_back(one);
    }
  }

  void weigh() {
    const double best = std::ranges::min(all_, {}, &Hypothesis::half_deviance).half_deviance;
    // Where even the best fits worse than chance allows, differences count that much less.
    const double scatter = std::max(1.0, 2 * best / static_cast<double>(rows_.size()));
    double total = 0;
    for (Hypothesis& one : all_) {
      total += one.weight *= std::exp((best - one.half_deviance) / scatter);
    }
    for (Hypothesis& one : all_) one.weight /= total;
    std::ranges::sort(all_, {}, &Hypothesis::endless_calls);
  }

  const Survival& survival_;
  const MatrixXd& kernel_;
  const VectorXd& rows_;
  Index endless_;
  double cost_of_endless_part_;
  std::vector<Hypothesis> all_;
};

}  // namespace

double implied_insertions(const Survival& survival, const std::vector<double>& rows) {
  const MatrixXd kernel = rows_per_call(survival);
  const VectorXd seen = Eigen::Map<const VectorXd>(rows.data(), kernel.rows());
  const VectorXd calls = explain(kernel, seen, even_calls(kernel, seen.sum()), kCorrectingSteps);
  double insertions = 0;
  for (Index index = 0; const Survival::Rate& rate : survival.rates()) {
    // The keys that end up beyond the bins are counted by their rows.
    insertions += calls[index++] * rate.insertions * (1 - rate.frequent_share);
  }
  return insertions;
}

bool could_recur(const Survival& survival, const std::vector<double>& rows) {
  const MatrixXd kernel = rows_per_call(survival);
  const VectorXd seen = Eigen::Map<const VectorXd>(rows.data(), kernel.rows());
  const VectorXd calls = explain(kernel, seen, even_calls(kernel, seen.sum()), kStepsToBestFit);
  return half_deviance(seen, kernel * calls) <
         static_cast<double>(seen.size()) + (kKernelErrorPerRow * seen.sum());
}

Mixture likely_mixture(const Survival& survival, const std::vector<double>& rows,
                       bool is_one_statement) {
  const MatrixXd kernel = rows_per_call(survival);
  const VectorXd seen = Eigen::Map<const VectorXd>(rows.data(), kernel.rows());
  const Hypotheses hypotheses(survival, kernel, seen,
                              is_one_statement ? kCostOfEndlessPartOfOne : kCostOfEndlessPart);
  const VectorXd mean = hypotheses.mean_calls();

  // A little at each rate that can show in the rows lets the correction add what the laws lack.
  VectorXd start = even_calls(kernel, 1);
  for (Index rate = 0; rate < start.size(); ++rate) {
    const bool repeats_often = kernel(0, rate) < kernel.col(rate).sum() / 2;
    start[rate] = mean[rate] + (repeats_often ? start[rate] : 0);
  }
  const VectorXd calls = explain(kernel, seen, start, kCorrectingSteps);
  const double endless_calls = calls[calls.size() - 1];
  return {.calls = {calls.begin(), calls.end()},
          .endless_calls_low = std::min(hypotheses.endless_calls_at(0.05), endless_calls),
          .endless_calls_high = std::max(hypotheses.endless_calls_at(0.95), endless_calls)};
}

}  // namespace pgstatsim::inference
