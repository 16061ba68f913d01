#pragma once

#include <cstddef>
#include <vector>

namespace pgstatsim::inference {

/// What an export would show of queries at each rate, while the table churns.
///
/// An entry leaves once its usage has sunk to the level at which others are evicted. With that
/// level fixed, keys are independent, and each rate can be simulated alone. Time is in passes.
class Survival {
 public:
  /// Queries that are equally frequent. All is for one call to any of them.
  struct Rate {
    double calls_per_key = 0;  ///< In the whole window; 0 for queries that never repeat.
    std::vector<double> rows;  ///< In the export, by bin of calls.
    double insertions = 0;
    double frequent_share = 0;  ///< Of the keys, those whose row has more calls than any bin.
  };

  /// At the window's end, an entry that is never called again stays for `life` passes.
  Survival(double window, double life);

  /// The most frequent first, and last those that never repeat.
  const std::vector<Rate>& rates() const { return rates_; }

  double life_passes() const { return life_passes_; }
  std::size_t bins() const { return upper_edges_.size(); }

  /// bins() if the calls are so many that the entry has surely never left.
  std::size_t bin_of(double calls) const;

 private:
  Rate simulate(double calls_per_key) const;
  double insertions_like(double time) const;
  double least_usage_at(double time) const;

  double window_passes_;  // The part that is simulated.
  double stretch_;        // The real window over that.
  double life_passes_;
  std::vector<double> upper_edges_;
  std::vector<Rate> rates_;
};

}  // namespace pgstatsim::inference
