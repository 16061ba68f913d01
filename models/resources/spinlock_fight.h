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

}  // namespace pgstatsim
