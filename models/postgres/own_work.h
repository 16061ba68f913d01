#pragma once

#include <algorithm>
#include <vector>

#include "models/postgres/setup.h"

namespace pgstatsim {

/// A local client wakes its backend, and the backend wakes it.
inline constexpr double kWakesPerRoundTrip = 2;

/// The mean time of a statement without statistics: CPU time split at the hook points, and a wait.
struct Phases {
  double exchange_ns = 0;  ///< Client and socket, while pg_stat_activity shows the backend idle.
  double parse_ns = 0;
  double plan_ns = 0;
  double execute_ns = 0;
  double wait_ns = 0;  ///< For the disk, for locks or in sleeps, without a vCPU.

  double cpu_ns() const { return exchange_ns + parse_ns + plan_ns + execute_ns; }

  /// By what an anchor found of the CPU time. A slow statement is slow in the server, so a scale
  /// above 1 leaves the exchange as it is.
  Phases scaled(double scale) const {
    return {.exchange_ns = exchange_ns * std::min(scale, 1.0),
            .parse_ns = parse_ns * scale,
            .plan_ns = plan_ns * scale,
            .execute_ns = execute_ns * scale,
            .wait_ns = wait_ns};
  }
};

/// The own work of a workload's statements.
struct OwnWork {
  std::vector<Phases> by_group;
  Phases mean;               ///< Of a statement sent, with its nested ones.
  double waiting_share = 0;  ///< Of the statements sent, those that wait at all.

  /// Of the CPU time. The rest is an export's, and has its cold caches in it already.
  double untimed_share = 1;

  /// Of each exchange: what the other busy vCPUs add to it, outside statistics.
  double contention_ns = 0;

  OwnWork(const Setup& setup, double scale);

  /// How much longer it takes when other backends have pushed that share of its lines out of L2.
  double cold_factor(const Costs& costs, double crowded_share) const {
    return 1 + (costs.cold_backend_slowdown * untimed_share * crowded_share);
  }
};

}  // namespace pgstatsim
