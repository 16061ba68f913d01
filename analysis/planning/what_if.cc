#include "analysis/planning/what_if.h"

#include <algorithm>
#include <cmath>

#include "analysis/inference/exported_workload.h"
#include "analysis/predict/measured_figures.h"
#include "base/wording.h"
#include "models/features/list.h"
#include "models/features/stat_statements/module/module.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::planning {
namespace {

using namespace parameters;

/// A server this close to the capacity of the model's was working flat out.
constexpr double kSaturatedShare = 0.9;

constexpr double kLargestOverload = 3;

/// Remedies differ by less than a prediction's usual sampling error.
constexpr Effort kEffortToRank{.target_error = 0.002};

}  // namespace

WhatIf::WhatIf(const Scenario& scenario, const Context& context)
    : context_(context), scenario_(with_settings(scenario, context)) {
  for (const Parameter* other : {&kAgainst, &kStatements}) {
    if (!scenario.has(*other)) continue;
    throw InputError("advice is for the steady state against a server without statistics; leave " +
                     std::string(other->name) + " out");
  }
  for (const FeatureRecord& record : feature_records()) {
    for (const Parameter* parameter : record.parameters) {
      if (record.is_advisable || !scenario.has(*parameter)) continue;
      throw InputError("advice is on pg_stat_statements alone; use predict for " +
                       std::string(parameter->name));
    }
  }
  take_load_from_export();
  Anchor anchor = find_anchor(scenario_, context, kEffortToRank);
  anchor.warnings.insert(anchor.warnings.end(), anchor_.warnings.begin(), anchor_.warnings.end());
  anchor_ = std::move(anchor);
  scenario_ = with_solved(scenario_, anchor_);
  setup_ = make_setup(scenario_, context);
  max_ = pgss::Module(scenario_, setup_).max;
}

void WhatIf::take_load_from_export() {
  if (!has_export(scenario_, context_) || scenario_.has(kRate)) return;
  const ExportedWorkload exported = infer_workload(scenario_, context_);
  if (!exported.window_s) return;
  const double tps = std::max(exported.all_calls / *exported.window_s, kRate.min);
  const bool is_anchored =
      scenario_.has(kBaselineTps) || scenario_.has(kObservedTps) || scenario_.has(kObservedCpuPct);
  const double load_share = is_anchored ? 0 : tps / figure_of(estimated({}), figures::kTps);
  if (load_share < kSaturatedShare) {
    scenario_.set_number(kRate, tps);
    return;
  }
  scenario_.set_number(kObservedTps, tps);
  anchor_.warnings.push_back(
      "the export shows " + format_number(tps) +
      " statements a second, no less than this machine can do, so the server "
      "is taken to be at full load; if it was not, give its machine and clients");
  if (load_share > kLargestOverload) {
    anchor_.warnings.push_back(
        "with their execution times the statements would need " +
        format_number(std::round(load_share)) +
        " times this machine, so those times are scaled down; if they mostly wait, give "
        "observed_cpu_pct and rate, or observed_waiting_pct");
  }
}

Prediction WhatIf::predicted(const Overrides& changes, const Context& context) const {
  if (changes.empty()) return predict_from(anchor_, scenario_, context, kEffortToRank);
  // The anchor's own run is of the server as it is.
  Anchor anchor = anchor_;
  anchor.outcome.reset();
  anchor.is_state_known = false;
  return predict_from(anchor, scenario_.changed_by(changes), context, kEffortToRank,
                      Doubts::kLeftOut);
}

Prediction WhatIf::estimated(Overrides changes) const {
  changes.emplace_back(kModel.name, "analytic");
  return predicted(changes);
}

}  // namespace pgstatsim::planning
