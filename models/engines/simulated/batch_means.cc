#include "models/engines/simulated/batch_means.h"

#include <algorithm>
#include <cmath>
#include <valarray>

namespace pgstatsim {
namespace {

constexpr std::size_t kFewestRows = 8;

/// So many more rows than slopes are needed to tell what the slopes leave unexplained.
constexpr double kFewestSpareRows = 5;

/// A count that varies less than this between rows is too rare for a slope to be trusted.
constexpr double kLeastControlVariance = 3;

void add_to(BatchMeans::Batch& sum, const BatchMeans::Batch& batch) {
  sum.statements += batch.statements;
  sum.time_ns += batch.time_ns;
  for (std::size_t index = 0; index < BatchMeans::kControls; ++index) {
    sum.controls[index] += batch.controls[index];
  }
}

/// A quantity for each statement, and how far each row is from that. A row's variance grows with
/// its statements, so its deviation is divided by their root.
struct Series {
  template <typename Of>
  Series(const std::vector<BatchMeans::Batch>& rows, const BatchMeans::Batch& total, Of of)
      : mean(of(total) / total.statements), deviations(rows.size()) {
    for (std::size_t index = 0; const BatchMeans::Batch& row : rows) {
      deviations[index++] = (of(row) - (row.statements * mean)) / std::sqrt(row.statements);
    }
  }

  double squares() const { return (deviations * deviations).sum(); }

  /// Takes out what `control` explains.
  void regress_on(const Series& control) {
    const double slope = (deviations * control.deviations).sum() / control.squares();
    mean -= slope * control.mean;
    deviations -= slope * control.deviations;
  }

  double mean;
  std::valarray<double> deviations;
};

}  // namespace

std::size_t BatchMeans::row_length() const {
  std::size_t length = kLongestRow;
  while (length > 1 && batches_.size() < length * kFewestRows) length /= 2;
  return length;
}

/// From the end, where the batches come in whole rows.
std::vector<BatchMeans::Batch> BatchMeans::rows() const {
  const std::size_t length = row_length();
  std::vector<Batch> rows((batches_.size() + length - 1) / length);
  for (std::size_t back = 0; back < batches_.size(); ++back) {
    add_to(rows[back / length], batches_[batches_.size() - 1 - back]);
  }
  return rows;
}

BatchMeans::Estimate BatchMeans::estimate() const {
  const std::vector<Batch> all = rows();
  Batch total;
  for (const Batch& row : all) add_to(total, row);
  const auto count = static_cast<double>(all.size());
  Series time(all, total, [](const Batch& row) { return row.time_ns; });
  Estimate estimate{.ns_per_statement = time.mean,
                    .variance = time.squares() / (count - 1) / total.statements,
                    .weights = std::vector<double>(batches_.size(), 1)};

  // Least squares, one control after another, each freed of those before it.
  std::vector<Series> used;
  double leverage = 1 / total.statements;
  for (std::size_t index = 0; index < kControls; ++index) {
    Series control(all, total, [index](const Batch& row) { return row.controls[index]; });
    for (const Series& earlier : used) control.regress_on(earlier);
    const double squares = control.squares();
    const double spare_rows = count - static_cast<double>(used.size() + 1);
    if (spare_rows < kFewestSpareRows ||
        squares / (count - 1) * total.statements / count < kLeastControlVariance) {
      continue;
    }
    const std::size_t length = row_length();
    for (std::size_t back = batches_.size(); double& weight : estimate.weights) {
      const std::size_t row = --back / length;
      weight -= total.statements * control.mean * control.deviations[row] /
                std::sqrt(all[row].statements) / squares;
    }
    time.regress_on(control);
    leverage += control.mean * control.mean / squares;
    used.push_back(std::move(control));
    estimate.ns_per_statement = time.mean;
    estimate.variance = leverage * time.squares() / (spare_rows - 1);
  }
  const double largest_cut = 1 - std::ranges::min(estimate.weights);
  for (double& weight : estimate.weights) weight = 1 + ((weight - 1) / std::max(largest_cut, 1.0));
  return estimate;
}

}  // namespace pgstatsim
