#pragma once

#include <functional>

namespace pgstatsim {

/// Where the rising function `excess` crosses zero between `low` and `high`, to within
/// `tolerance`. If it does not cross, the end that comes nearest.
double find_root(const std::function<double(double)>& excess, double low, double high,
                 double tolerance);

}  // namespace pgstatsim
