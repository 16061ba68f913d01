#include "sim/topology.h"

#include <algorithm>

namespace pgstatsim::sim {
namespace {

/// Ordered pairs of `vcpus` in the same group. The last group may be only partly there.
double pairs_together(const std::vector<int>& vcpus, int vcpus_per_group) {
  std::vector<int> members((std::ranges::max(vcpus) / vcpus_per_group) + 1);
  double pairs = 0;
  for (const int vcpu : vcpus) pairs += 2.0 * members[vcpu / vcpus_per_group]++;
  return pairs;
}

}  // namespace

double Topology::slowdown(double busy) const {
  busy = std::min<double>(busy, vcpus);
  const double beyond_cores = busy - physical_cores();
  if (beyond_cores <= 0) return 1;
  const double sharing_share = std::min(1.0, 2 * beyond_cores / busy);
  return 1 + (sharing_share * (smt_factor - 1));
}

double Topology::slowdown_at_random(double busy, int most_busy) const {
  if (most_busy <= physical_cores() || busy <= 0 || busy >= most_busy) return slowdown(busy);
  // The chances are those of Erlang's M/M/c queue, from the likeliest number outwards.
  constexpr double kNegligible = 1e-9;
  double time = 0;
  double work = 0;
  const auto add = [&](int running, double weight) {
    // While all are busy, any number more may be queued.
    if (running == most_busy) weight /= 1 - (busy / most_busy);
    time += weight * running;
    work += weight * running / slowdown(running);
  };
  const int likeliest = std::max(static_cast<int>(busy), 1);
  double weight = 1;
  for (int running = likeliest; running > 0 && weight > kNegligible; --running) {
    add(running, weight);
    weight *= running / busy;
  }
  weight = 1;
  for (int running = likeliest + 1; running <= most_busy && weight > kNegligible; ++running) {
    weight *= busy / running;
    add(running, weight);
  }
  return time / work;
}

std::vector<int> Topology::spread_order() const {
  std::vector<int> order;
  order.reserve(vcpus);
  const int complex_width = std::min(vcpus, vcpus_per_complex);
  const int socket_width = std::min(vcpus, vcpus_per_socket);
  for (int sibling = 0; sibling < threads_per_core; ++sibling) {
    for (int in_complex = sibling; in_complex < complex_width; in_complex += threads_per_core) {
      for (int in_socket = in_complex; in_socket < socket_width; in_socket += complex_width) {
        for (int vcpu = in_socket; vcpu < vcpus; vcpu += socket_width) order.push_back(vcpu);
      }
    }
  }
  return order;
}

PairShares Topology::pair_shares(int threads) const {
  threads = std::min(threads, vcpus);
  if (threads < 2) return {};
  std::vector<int> used = spread_order();
  used.resize(threads);
  const double on_one_core = pairs_together(used, threads_per_core);
  const double in_one_complex = pairs_together(used, vcpus_per_complex);
  const double on_one_socket = pairs_together(used, vcpus_per_socket);
  const double all = threads * (threads - 1.0);
  return {.core = on_one_core / all,
          .complex = (in_one_complex - on_one_core) / all,
          .socket = (on_one_socket - in_one_complex) / all,
          .nothing = (all - on_one_socket) / all};
}

}  // namespace pgstatsim::sim
