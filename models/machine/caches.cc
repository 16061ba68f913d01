#include "models/machine/caches.h"

#include <algorithm>
#include <cmath>

namespace pgstatsim {
namespace {

/// The distinct bytes that `draws` uniform draws of `bytes_per_draw` touch in `bytes`.
double bytes_touched(double bytes, double bytes_per_draw, double draws) {
  return bytes == 0 ? 0 : -bytes * std::expm1(-draws * bytes_per_draw / bytes);
}

double data_bytes_per_statement(const Machine& machine) {
  return std::max(machine.costs.data_lines, 1.0) * kCacheLineBytes;
}

/// For one of `count` equal caches, each of which serves its share of the backends.
double miss_share(const Caches& caches, const SharedArea& area, double statements,
                  double cache_bytes, int count) {
  const double footprint_bytes = caches.machine.costs.backend_footprint_bytes;
  const double backends = std::max(1.0, static_cast<double>(caches.backends) / count);
  const double seen_bytes =
      bytes_touched(caches.data_bytes, data_bytes_per_statement(caches.machine), statements) +
      bytes_touched(area.bytes, area.bytes_per_statement, statements) +
      bytes_touched(backends * footprint_bytes, footprint_bytes, statements);
  return std::max(0.0, 1 - (cache_bytes / seen_bytes));
}

}  // namespace

MissShares Caches::miss_shares(const SharedArea& area, double reuse_statements) const {
  const double l2 =
      miss_share(*this, area, reuse_statements, machine.l2_bytes, topology.physical_cores());
  const double l3 = miss_share(*this, area, reuse_statements, machine.l2_bytes + machine.l3_bytes,
                               topology.complexes());
  return {.l2 = l2, .l3 = std::min(l2, l3)};
}

MissShares Caches::data_miss_shares(const SharedArea& area) const {
  return miss_shares(area, data_bytes / data_bytes_per_statement(machine));
}

double Caches::crowded_share(double awake_backends) const {
  const double others = std::max(0.0, (awake_backends / topology.physical_cores()) - 1);
  const double others_bytes = others * machine.costs.backend_footprint_bytes;
  return others_bytes / (others_bytes + machine.l2_bytes);
}

}  // namespace pgstatsim
