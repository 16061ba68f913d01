#pragma once

#include "analysis/planning/findings.h"
#include "analysis/planning/headroom.h"
#include "analysis/planning/periods.h"
#include "analysis/planning/remedies.h"
#include "analysis/planning/symptoms.h"

namespace pgstatsim::planning {

/// What a verdict rests on.
struct Grounds {
  bool knows_load = false;
  bool knows_machine = false;
  bool knows_evictions = false;
  bool has_export = false;
  bool lacks_texts = false;
  bool is_table_full = false;
  bool sends_single_statements = false;  ///< So that TPS counts statements.
  std::string_view source_of_text_size;  ///< Empty unless it was inferred from that symptom.
  int version = 0;
};

/// docs/advise.md explains every part.
struct Advice {
  std::string diagnosis;  ///< The cause of the worst harm, not_this_module, or unknown.
  Prediction now;         ///< In the period that is judged.
  Prediction present;
  int max = 0;
  std::vector<Finding> findings;
  std::vector<Harm> harms;  ///< The notable ones, the worst first.
  std::vector<Symptom> symptoms;
  std::vector<std::string_view> gaps;
  Grounds grounds;
  std::vector<Period> periods;
  bool periods_disagree = false;
  std::optional<Census> census;
  std::optional<double> tracked_keys;
  std::vector<Remedy> remedies;
  std::vector<TableSize> by_max;
  std::optional<TableSize> smallest_max;  ///< Within the budget, if there is one.
  Scaling scaling;
  std::optional<double> rate_tps;
  std::vector<std::string> warnings;
};

/// All but the remedies and the curves, which take most of the time.
Advice diagnose(const Periods& periods, const Budget& budget);

/// `server` is the one that was judged.
void add_remedies(const WhatIf& server, const Budget& budget, Advice& advice);

/// Throws InputError.
Advice advise(const Scenario& scenario, const Budget& budget, const Snapshots& snapshots);

}  // namespace pgstatsim::planning
