#pragma once

#include <vector>

namespace pgstatsim::sim {

/// Of the pairs of different threads, the shares that have no more in common than this.
struct PairShares {
  double core = 0;
  double complex = 0;
  double socket = 0;
  double nothing = 0;
};

/// How vCPUs share hardware. They are numbered core by core, complex by complex, socket by socket.
struct Topology {
  int vcpus = 1;
  int threads_per_core = 1;
  int vcpus_per_complex = 1;  ///< A complex is the cores behind one L3 cache.
  int vcpus_per_socket = 1;

  /// The time to move a cache line between two vCPUs, by what they have in common.
  double sibling_transfer_ns = 0;
  double complex_transfer_ns = 0;
  double socket_transfer_ns = 0;
  double cross_socket_transfer_ns = 0;

  /// How much longer work takes while the other thread of its core is busy too.
  double smt_factor = 1;

  int physical_cores() const { return (vcpus + threads_per_core - 1) / threads_per_core; }
  int complexes() const { return (vcpus + vcpus_per_complex - 1) / vcpus_per_complex; }

  /// The mean slowdown of `busy` vCPUs, given that the scheduler fills empty cores first.
  double slowdown(double busy) const;

  /// The same when work arrives at random, so that `busy` is only the mean of a number that swings
  /// between 0 and `most_busy`. O(most_busy).
  double slowdown_at_random(double busy, int most_busy) const;

  /// The vCPUs in the order that spreads threads widest: over sockets, complexes, then cores.
  /// O(vcpus log vcpus).
  std::vector<int> spread_order() const;

  /// When `threads` are spread over the vCPUs. O(vcpus log vcpus).
  PairShares pair_shares(int threads) const;

  /// The mean transfer time between two different vCPUs.
  double mean_transfer_ns(const PairShares& pairs) const {
    return (pairs.core * sibling_transfer_ns) + (pairs.complex * complex_transfer_ns) +
           (pairs.socket * socket_transfer_ns) + (pairs.nothing * cross_socket_transfer_ns);
  }
  double mean_transfer_ns(int threads) const { return mean_transfer_ns(pair_shares(threads)); }

  /// The same for a line that any of the threads used last, the reader itself included.
  double transfer_from_any_ns(int threads) const {
    return mean_transfer_ns(threads) * (threads - 1) / threads;
  }
};

}  // namespace pgstatsim::sim
