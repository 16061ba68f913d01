#include "models/machine/caches.h"

#include <algorithm>
#include <cmath>

namespace pgstatsim {
namespace {

/// The distinct bytes that `draws` uniform draws of `bytes_per_draw` touch in `bytes`.
double bytes_touched(double bytes, double bytes_per_draw, double draws) {
  return bytes == 0 ? 0 : -bytes * std::expm1(-draws * bytes_per_draw / bytes);
}

double data_bytes_per_statement(const Setup& setup) {
  return std::max(setup.machine.costs.data_lines, 1.0) * kCacheLineBytes;
}

/// For one of `caches` equal caches, each of which serves its share of the backends.
double miss_share(const Setup& setup, const SharedArea& area, double statements, double cache_bytes,
                  int caches) {
  const double footprint_bytes = setup.machine.costs.backend_footprint_bytes;
  const double backends = std::max(1.0, static_cast<double>(setup.clients) / caches);
  const double seen_bytes =
      bytes_touched(setup.data_bytes, data_bytes_per_statement(setup), statements) +
      bytes_touched(area.bytes, area.bytes_per_statement, statements) +
      bytes_touched(backends * footprint_bytes, footprint_bytes, statements);
  return std::max(0.0, 1 - (cache_bytes / seen_bytes));
}

}  // namespace

MissShares miss_shares(const Setup& setup, const SharedArea& area, double reuse_statements) {
  const Machine& machine = setup.machine;
  const double l2 =
      miss_share(setup, area, reuse_statements, machine.l2_bytes, setup.topology.physical_cores());
  const double l3 = miss_share(setup, area, reuse_statements, machine.l2_bytes + machine.l3_bytes,
                               setup.topology.complexes());
  return {.l2 = l2, .l3 = std::min(l2, l3)};
}

MissShares data_miss_shares(const Setup& setup, const SharedArea& area) {
  return miss_shares(setup, area, setup.data_bytes / data_bytes_per_statement(setup));
}

double crowded_share(const Setup& setup, double backends) {
  const double others = std::max(0.0, (backends / setup.topology.physical_cores()) - 1);
  const double others_bytes = others * setup.machine.costs.backend_footprint_bytes;
  return others_bytes / (others_bytes + setup.machine.l2_bytes);
}

}  // namespace pgstatsim
