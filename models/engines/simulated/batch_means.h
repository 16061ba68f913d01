#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace pgstatsim {

/// Estimates the time of a statement from consecutive batches, with its sampling error.
/// It is a ratio estimator with control variates, whose slopes come from a regression.
class BatchMeans {
 public:
  static constexpr std::size_t kControls = 2;

  struct Batch {
    double statements = 0;
    double time_ns = 0;
    std::array<double, kControls> controls = {};  ///< Counts that take time, with a true mean of 0.
  };

  struct Estimate {
    double ns_per_statement = 0;
    double variance = 0;  ///< Of that mean.

    /// One for each batch, which gives any other figure of theirs the same correction. In the few
    /// runs where that would take a negative weight, they give only a part of it.
    std::vector<double> weights;
  };

  /// Neighbours offset each other, since a queue that one leaves behind is served in the next.
  /// Once there are enough, so many in a row count as one.
  static constexpr std::size_t kLongestRow = 4;

  void add(const Batch& batch) { batches_.push_back(batch); }
  std::size_t size() const { return batches_.size(); }

  /// It needs two batches. O(batches).
  Estimate estimate() const;

 private:
  std::size_t row_length() const;
  std::vector<Batch> rows() const;

  std::vector<Batch> batches_;
};

}  // namespace pgstatsim
