#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/machine/costs.h"
#include "sim/cpu.h"
#include "sim/topology.h"

namespace pgstatsim {

/// How far predictions on a machine may be off, besides by sampling.
struct Uncertainty {
  /// The fitted costs, and the covariance of their logarithms, row by row.
  CostList costs;
  std::vector<double> log_covariance;

  /// The model's own error, as a standard deviation of log TPS: a floor, and a part that grows
  /// with the share of TPS that is lost.
  double model_error_floor = 0;
  double model_error_slope = 0;
};

/// A machine, or a family of them that differ only in their number of vCPUs.
struct Machine {
  std::string name;
  std::string description;
  std::string evidence;  ///< calibrated, published or extrapolated.
  int measured_up_to_vcpus = 0;

  int vcpus = 1;
  int threads_per_core = 1;
  int vcpus_per_complex = 1;
  int vcpus_per_socket = 1;
  double l2_bytes = 0;  ///< Of one core.
  double l3_bytes = 0;  ///< Of one complex.

  std::map<std::string, int> sizes;  ///< A family's members: their suffixes and vCPUs.
  std::vector<std::string> twins;    ///< Other families with the same processor.

  Costs costs;
  Uncertainty uncertainty;

  /// The first `cores` vCPUs. Beyond the machine's own, more sockets of the same kind are added.
  sim::Topology topology(int cores) const;
};

sim::SchedulerCosts scheduler_costs(const Costs& costs);

/// Gives `topology` the transfer times of `costs`.
void apply_costs(const Costs& costs, sim::Topology& topology);

}  // namespace pgstatsim
