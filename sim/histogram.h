#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/time.h"

namespace pgstatsim::sim {

/// Durations in buckets at most 1/64 wide relative to their value. Recording takes O(1),
/// and the rest O(buckets).
/// Counts are real numbers, so that runs can be mixed with weights.
class Histogram {
 public:
  void record(Duration duration, double weight = 1) {
    const auto ns = static_cast<std::uint64_t>(duration.count());
    const auto shift = static_cast<unsigned>(std::bit_width(ns >> (kPrecisionBits + 1)));
    const std::size_t bucket = (std::size_t{shift} << kPrecisionBits) + (ns >> shift);
    if (bucket >= counts_.size()) counts_.resize(bucket + 1);
    counts_[bucket] += weight;
  }

  void add(const Histogram& other, double weight);

  double total() const;

  /// The duration that `share` of the records lie below; 0 without records.
  double quantile_ns(double share) const;

 private:
  static constexpr unsigned kPrecisionBits = 6;

  static double lower_edge_ns(std::size_t bucket);

  std::vector<double> counts_;
};

}  // namespace pgstatsim::sim
