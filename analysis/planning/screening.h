#pragma once

#include "analysis/planning/advise.h"

/// Advice for one of many servers. docs/fleet.md explains it.
namespace pgstatsim::planning {

struct Screening {
  Advice advice;  ///< Without its curves.
  double risk = 0;
  std::optional<double> alert_deallocs_per_s;
  bool is_simulated = false;
  bool knows_work = false;  ///< Else the statements are taken for the quickest, as by default.
};

/// By the analytic model, and by the scenario's own where that might give another diagnosis.
/// Throws InputError.
Screening screen(const Scenario& scenario, const Budget& budget, double alert_loss_pct,
                 const Snapshots& snapshots);

/// One hour of a history, by the analytic model.
struct Glance {
  double risk = 0;
  double capacity_loss_pct = 0;
  double load_factor_limit = 0;  ///< 0 without a load.
};

/// Throws InputError.
Glance glance(const Scenario& scenario, const Budget& budget, const Context& context);

}  // namespace pgstatsim::planning
