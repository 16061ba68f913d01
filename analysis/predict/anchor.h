#pragma once

#include <string>
#include <vector>

#include "analysis/predict/configuration.h"

namespace pgstatsim {

/// The statements' own work, solved so that a server reproduces one measured throughput.
struct Anchor {
  double work_scale = 1;  ///< Against the profile's figures for the workload.
  double tps_factor = 1;  ///< Takes out what the search left over; close to 1.
  std::optional<Outcome> outcome = std::nullopt;        ///< Of the last run, at `work_scale`.
  std::optional<double> distinct_ratio = std::nullopt;  ///< Where a dealloc rate sets it.
  std::vector<std::string> warnings = {};
};

/// `name` is the parameter that gave `tps`. Throws InputError if no work is short enough.
Anchor solve_anchor(const Configuration& server, double tps, std::string_view name);

/// The same for the share of its vCPUs that a server uses at a fixed rate.
Anchor solve_cpu_anchor(const Configuration& server, double rate_tps, double cpu_pct);

}  // namespace pgstatsim
