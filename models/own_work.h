#pragma once

#include <vector>

#include "models/setup.h"

namespace pgstatsim {

/// The mean CPU time of a statement without statistics, split at the hook points.
struct Phases {
  double exchange_ns = 0;  ///< Client and socket, while pg_stat_activity shows the backend idle.
  double parse_ns = 0;
  double plan_ns = 0;
  double execute_ns = 0;

  double total_ns() const { return exchange_ns + parse_ns + plan_ns + execute_ns; }
};

/// The own work of a workload's statements.
struct OwnWork {
  std::vector<Phases> by_group;
  Phases mean;  ///< Of a statement sent, with its nested ones.

  /// `scale` is what an anchor found. A slow statement is slow in the server, so a scale above 1
  /// stretches only the server's part.
  OwnWork(const Setup& setup, double scale);
};

}  // namespace pgstatsim
