#include "base/roots.h"

#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>

namespace pgstatsim {

double find_root(const std::function<double(double)>& excess, double low, double high,
                 double tolerance) {
  const double at_low = excess(low);
  if (at_low >= 0) return low;
  const double at_high = excess(high);
  if (at_high <= 0) return high;
  std::uintmax_t most_steps = 100;
  const auto [left, right] = boost::math::tools::toms748_solve(
      excess, low, high, at_low, at_high,
      [tolerance](double first, double second) { return std::abs(first - second) <= tolerance; },
      most_steps);
  return (left + right) / 2;
}

}  // namespace pgstatsim
