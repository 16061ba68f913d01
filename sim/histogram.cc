#include "sim/histogram.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pgstatsim::sim {

void Histogram::add(const Histogram& other, double weight) {
  if (weight == 0) return;
  counts_.resize(std::max(counts_.size(), other.counts_.size()));
  for (std::size_t bucket = 0; bucket < other.counts_.size(); ++bucket) {
    counts_[bucket] += weight * other.counts_[bucket];
  }
}

double Histogram::total() const { return std::accumulate(counts_.begin(), counts_.end(), 0.0); }

double Histogram::quantile_ns(double share) const {
  double remaining = share * total();
  for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
    if (counts_[bucket] > 0 && remaining <= counts_[bucket]) {
      return std::lerp(lower_edge_ns(bucket), lower_edge_ns(bucket + 1),
                       remaining / counts_[bucket]);
    }
    remaining -= counts_[bucket];
  }
  return lower_edge_ns(counts_.size());
}

double Histogram::lower_edge_ns(std::size_t bucket) {
  const std::size_t shift = std::max<std::size_t>(bucket >> kPrecisionBits, 1) - 1;
  return std::ldexp(static_cast<double>(bucket - (shift << kPrecisionBits)),
                    static_cast<int>(shift));
}

}  // namespace pgstatsim::sim
