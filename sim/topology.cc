#include "sim/topology.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace pgstatsim::sim {
namespace {

/// Ordered pairs of threads in the same group, when the threads are dealt out to `groups` in turn.
double pairs_together(int threads, int groups) {
  const int per_group = threads / groups;
  const int fuller_groups = threads % groups;
  return (static_cast<double>(groups) * per_group * (per_group - 1)) +
         (2.0 * fuller_groups * per_group);
}

}  // namespace

double Topology::slowdown(double busy) const {
  busy = std::min<double>(busy, vcpus);
  const double beyond_cores = busy - physical_cores();
  if (beyond_cores <= 0) return 1;
  const double sharing_share = std::min(1.0, 2 * beyond_cores / busy);
  return 1 + (sharing_share * (smt_slowdown - 1));
}

std::vector<int> Topology::spread_order() const {
  std::vector<int> order(vcpus);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [this](int vcpu) {
    return std::tuple{vcpu % threads_per_core, vcpu % vcpus_per_complex, vcpu % vcpus_per_socket,
                      vcpu};
  });
  return order;
}

double Topology::mean_transfer_ns(int threads) const {
  threads = std::min(threads, vcpus);
  if (threads < 2) return 0;
  const double on_one_core = pairs_together(threads, physical_cores());
  const double in_one_complex = pairs_together(threads, complexes());
  const double on_one_socket =
      pairs_together(threads, (vcpus + vcpus_per_socket - 1) / vcpus_per_socket);
  const double all = pairs_together(threads, 1);
  return ((on_one_core * sibling_transfer_ns) +
          ((in_one_complex - on_one_core) * complex_transfer_ns) +
          ((on_one_socket - in_one_complex) * socket_transfer_ns) +
          ((all - on_one_socket) * cross_socket_transfer_ns)) /
         all;
}

}  // namespace pgstatsim::sim
