#pragma once

#include <string>
#include <vector>

#include "analysis/planning/census.h"
#include "analysis/planning/table_size.h"

namespace pgstatsim::planning {

/// What a remedy leaves of a notable harm.
struct Relief {
  Harm harm;
  double after = 0;
};

struct Remedy {
  std::string action;
  std::string takes;  ///< reload, reconnect, restart, upgrade, application_change, job or reset.
  Overrides changes;
  std::string drawback = {};

  /// Why its prediction is a guess, to follow "because". It is then kept without a relief too.
  std::string unknown = {};
  bool turns_a_dial = false;  ///< Of a monitor.
  Prediction prediction = {};
  double capacity_gain_pct = 0;
  std::vector<Relief> reliefs = {};  ///< The worst harm first.
};

/// The server as it is, which remedies are made for.
struct Patient {
  const WhatIf& server;
  const Prediction& now;
  const std::vector<Harm>& harms;  ///< All of them, as from harms_of().
  const Budget& budget;
};

/// Every change that might help, not yet predicted.
std::vector<Remedy> propose_remedies(const Patient& patient, const std::optional<Census>& census,
                                     const std::vector<TableSize>& scan);

/// For each dial of a monitor that does harm, the mildest value that ends the harm and meets the
/// budget. Where none does, it is the mildest that does nearly all that this dial can.
std::vector<Remedy> turn_dials(const Patient& patient);

/// Predicts each, and keeps those that help, the best against the worst harm first.
std::vector<Remedy> rank_remedies(std::vector<Remedy> remedies, const Patient& patient);

}  // namespace pgstatsim::planning
