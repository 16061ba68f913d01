#pragma once

#include <vector>

#include "models/machine/costs.h"
#include "sim/topology.h"

namespace pgstatsim {

/// What a crowd adds to a spinlock's hand-over, for each number of spinners up to the vCPUs, when
/// the backends are spread over `busy_vcpus`. O(vcpus log vcpus).
///
/// Each write of the lock's line takes it from every cache that has a copy, and each asks for it
/// again. So the holder fights caches, not spinners. On a mesh, as Intel's and Graviton's, every
/// core asks the line's home for itself, from any socket. Where a socket is made of complexes, as
/// AMD's, the L3 of each asks once for all of its cores.
std::vector<double> fight_ns_by_spinners(const Costs& costs, const sim::Topology& topology,
                                         int busy_vcpus);

/// Backends that share a core keep refilling its caches. That traffic slows a line that is fought
/// for as it slows their own work, by `cold_factor`.
inline double contended_hold_ns(double section_ns, double fight_ns, double cold_factor) {
  return fight_ns == 0 ? section_ns : cold_factor * (section_ns + fight_ns);
}

}  // namespace pgstatsim
