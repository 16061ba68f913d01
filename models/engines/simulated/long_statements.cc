#include "models/engines/simulated/long_statements.h"

#include <algorithm>

namespace pgstatsim {
namespace {

/// A connection has about this many turns in a batch, so a longer statement would swamp one.
constexpr double kLongestInMeans = 20;

}  // namespace

LongStatements::LongStatements(const Setup& setup, const OwnWork& work)
    : cut_by_group(work.by_group) {
  const double most_cpu_ns = kLongestInMeans * work.mean.cpu_ns();
  const double most_wait_ns = kLongestInMeans * (work.mean.cpu_ns() + work.mean.wait_ns);
  for (std::size_t group = 0; Phases& phases : cut_by_group) {
    double cpu_ns = 0;
    for (double* part_ns : {&phases.parse_ns, &phases.plan_ns, &phases.execute_ns}) {
      cpu_ns += std::max(*part_ns - most_cpu_ns, 0.0);
      *part_ns = std::min(*part_ns, most_cpu_ns);
    }
    const double wait_ns = std::max(phases.wait_ns - most_wait_ns, 0.0);
    phases.wait_ns -= wait_ns;
    rest_ns_by_group.push_back(cpu_ns + wait_ns);
    const double share = setup.calls_per_statement(setup.workload.groups[group++]);
    rest_cpu_ns += share * cpu_ns;
    rest_wait_ns += share * wait_ns;
  }
}

}  // namespace pgstatsim
