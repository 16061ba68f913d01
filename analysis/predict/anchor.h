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
  std::optional<double> wait_ms = std::nullopt;         ///< Where an observation sets it.
  std::optional<double> load_tps = std::nullopt;        ///< At which the figures were observed.
  bool is_measured = false;                             ///< Else the work is the profile's.
  bool is_state_known = false;  ///< Wait shares have shown whether this very server has collapsed.
  std::vector<double> other_work_scales = {};  ///< The ends of the range that fits the figure too.
  std::string unknown = {};                    ///< As in Setup.
  std::vector<std::string> warnings = {};
};

/// The most work that gives a throughput, or else the one that comes nearest.
struct Crossing {
  Anchor anchor;
  bool is_within_reach = false;
  double ceiling_tps = 0;
};

/// `name` is the parameter that gave `tps`. Throws InputError if that is far out of reach.
Crossing find_crossing(const Configuration& server, double tps, std::string_view name);

[[noreturn]] void refuse_out_of_reach(const Configuration& server, double tps, double ceiling_tps,
                                      std::string_view name);

/// The logarithm of the scale at which the statements alone would explain `tps`.
double slowest_log_scale(const Configuration& server, double tps);

/// By how many percent throughput falls for each percent more of own work.
double sensitivity_to_work(const AnalyticModel& model, double scale);

/// The crossing's anchor. Throws InputError if no work is short enough.
Anchor solve_anchor(const Configuration& server, double tps, std::string_view name);

/// The same for the share of its vCPUs that a server uses at a fixed rate.
Anchor solve_cpu_anchor(const Configuration& server, double rate_tps, double cpu_pct);

/// The same for the CPU time of a transaction, or the nearest that the model allows.
Anchor solve_cpu_time_anchor(const Configuration& server, std::optional<double> rate_tps,
                             double cpu_ms);

/// How busy the vCPUs would be at that rate. It exceeds 100 where they cannot keep up.
double busy_pct_at(const Configuration& server, double work_scale, double rate_tps);

}  // namespace pgstatsim
