#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "analysis/noise/estimate.h"

namespace pgstatsim::noise {

/// What makes the runs of one side unlike independent repeats. Sizes are changes of speed.
struct Oddities {
  std::optional<std::size_t> odd_run;  ///< A slow first run, or any run far from the rest.
  double odd_run_pct = 0;              ///< Against the rest.
  std::optional<double> drift_pct;     ///< From the first run to the last, without the odd one.
};

/// `values` are in the order of their runs. Each test raises about 1 false alarm in 100.
Oddities find_oddities(std::span<const double> values, bool lower_is_better);

/// Whether the sides rise and fall together by so much that each position must be a configuration
/// of its own.
bool looks_paired(const Samples& samples);

}  // namespace pgstatsim::noise
