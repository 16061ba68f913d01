#include "sim/random.h"

#include <cmath>

namespace pgstatsim::sim {
namespace {

/// Where the tail must begin for 256 boxes to end at the density's top.
constexpr double kStartOfTail = 7.697'117'470'131'05;

}  // namespace

const std::array<double, Random::kLayers + 1> Random::kLayerWidths = []() noexcept {
  // The lowest box is widened by the area of the tail.
  std::array<double, kLayers + 1> widths{kStartOfTail + 1, kStartOfTail};
  const double area = widths[0] * std::exp(-kStartOfTail);
  for (std::size_t layer = 2; layer < kLayers; ++layer) {
    widths[layer] = -std::log(std::exp(-widths[layer - 1]) + (area / widths[layer - 1]));
  }
  return widths;
}();

// NOLINTNEXTLINE(misc-no-recursion): one draw in fifty comes here.
double Random::exponential_at_edge(std::size_t layer, double x) {
  if (layer == 0) return kStartOfTail + draw_exponential();
  const double height =
      std::lerp(std::exp(-kLayerWidths[layer]), std::exp(-kLayerWidths[layer + 1]), uniform());
  return height < std::exp(-x) ? x : draw_exponential();
}

}  // namespace pgstatsim::sim
