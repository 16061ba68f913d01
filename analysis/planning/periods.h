#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "analysis/planning/harms.h"

namespace pgstatsim::planning {

/// What the view counted in one stretch of time.
struct Period {
  std::string_view name;  ///< since_reset or interval.
  std::optional<double> seconds;
  std::optional<double> statements_per_s;
  double statements = 0;
  double deallocs = 0;
  double new_entries = 0;  ///< Since the reset, those beyond the table's first filling.
  bool is_judged = false;
};

/// The files of a scenario, read once as totals and once as the difference of two snapshots.
struct Snapshots {
  const Context* since_reset = nullptr;
  const Context* interval = nullptr;  ///< Null without an earlier snapshot.
};

/// The server in the period that did it more harm, and at its present load.
struct Periods {
  std::vector<Period> both;  ///< Empty without two snapshots.
  bool disagree = false;
  bool has_stopped_filling = false;  ///< Hardly a new entry came between the snapshots.
  std::shared_ptr<const WhatIf> judged;
  std::shared_ptr<const WhatIf> present;  ///< Most often the same.
};

/// Throws InputError.
Periods weigh_periods(const Scenario& scenario, const Snapshots& snapshots, const Budget& budget);

}  // namespace pgstatsim::planning
