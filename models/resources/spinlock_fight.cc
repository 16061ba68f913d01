#include "models/resources/spinlock_fight.h"

#include <algorithm>
#include <cmath>

namespace pgstatsim {

std::vector<double> fight_ns_by_spinners(const Costs& costs, const sim::Topology& topology,
                                         int busy_vcpus) {
  const double busy = busy_vcpus;
  const sim::PairShares pairs = topology.pair_shares(busy_vcpus);
  const bool is_mesh = topology.vcpus_per_complex == topology.vcpus_per_socket;
  const double complexes = is_mesh ? 1 : std::min(busy_vcpus, topology.complexes());
  const double cores = std::min(busy_vcpus, topology.physical_cores());
  const double core_ns = is_mesh ? topology.mean_transfer_ns(pairs) : topology.complex_transfer_ns;
  const double complex_ns =
      complexes == 1
          ? 0
          : topology.mean_transfer_ns({.socket = pairs.socket, .nothing = pairs.nothing}) /
                (pairs.socket + pairs.nothing);

  std::vector<double> fight_ns;
  for (int spinners = 0; spinners <= topology.vcpus; ++spinners) {
    const auto share_with_spinner = [&](double caches) {
      return 1 - std::pow(1 - std::min(spinners / busy, 1.0), busy / caches);
    };
    const double near_ns = core_ns * share_with_spinner(cores) * cores / complexes;
    const double far_ns =
        complexes == 1 ? 0 : complex_ns * share_with_spinner(complexes) * (complexes - 1);
    fight_ns.push_back(costs.spinner_transfers * (near_ns + far_ns));
  }
  return fight_ns;
}

}  // namespace pgstatsim
