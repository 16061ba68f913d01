#pragma once

#include "models/machine/machine.h"

namespace pgstatsim {

inline constexpr double kCacheLineBytes = 64;

/// The chances that a line is no longer in L2, and no longer in L3.
struct MissShares {
  double l2 = 0;
  double l3 = 0;

  double latency_ns(const Costs& costs) const {
    return ((l2 - l3) * costs.l3_latency_ns) + (l3 * costs.memory_latency_ns);
  }
  void add(const MissShares& other, double weight) {
    l2 += weight * other.l2;
    l3 += weight * other.l3;
  }
};

/// A feature's shared memory, of which each statement touches a part.
struct SharedArea {
  double bytes = 0;
  double bytes_per_statement = 0;
};

/// A machine's caches, as so many backends fill them with their own memory and with data.
struct Caches {
  const Machine& machine;
  const sim::Topology& topology;
  int backends = 1;
  double data_bytes = 0;

  /// Whether a line that is used once in `reuse_statements` is still cached at its next use.
  ///
  /// In between, the cache has seen D other bytes: the data, the backends' own memory and `area`.
  /// A cache of C bytes then keeps the line with chance C / D.
  MissShares miss_shares(const SharedArea& area, double reuse_statements) const;

  /// The same for a line of table or index data.
  MissShares data_miss_shares(const SharedArea& area) const;

  /// The share of a backend's lines that the others on its core push out of L2 between its turns,
  /// when `awake_backends` take turns on the machine.
  double crowded_share(double awake_backends) const;
};

}  // namespace pgstatsim
