#include "analysis/planning/what_if.h"

#include <algorithm>
#include <cmath>

#include "analysis/inference/described_table.h"
#include "analysis/planning/harms.h"
#include "analysis/predict/growth.h"
#include "analysis/predict/measured_figures.h"
#include "base/wording.h"
#include "models/features/list.h"
#include "models/features/stat_statements/module/accounts.h"
#include "models/features/stat_statements/module/module.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/features/stat_statements/module/symptoms.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::planning {
namespace {

using namespace parameters;

/// A server this close to the capacity of the model's was working flat out.
constexpr double kSaturatedShare = 0.9;

constexpr double kLargestOverload = 3;

/// Remedies differ by less than a prediction's usual sampling error.
constexpr Effort kEffortToRank{
    .target_error = 0.002, .max_statements = 450'000, .max_statements_at_a_rate = 250'000};

/// Nobody is shown the latencies after a change. Its run reaches the cap only where a lock is the
/// limit, and there remedies differ by far more.
constexpr Effort kEffortOfAChange = [] {
  Effort effort = kEffortToRank;
  effort.max_statements = 250'000;
  effort.statements_for_tails = 0;
  return effort;
}();

}  // namespace

WhatIf::WhatIf(const Scenario& scenario, const Context& context, std::optional<double> seen_tps)
    : context_(context), scenario_(with_settings(scenario, context)) {
  for (const Parameter* other : {&kAgainst, &kStatements}) {
    if (!scenario.has(*other)) continue;
    throw InputError(
        "advice always compares the steady state with a server without statistics; leave " +
        std::string(other->name) + " out");
  }
  for (const FeatureRecord& record : feature_records()) {
    for (const Parameter* parameter : record.parameters) {
      if (record.is_advisable || !scenario.has(*parameter)) continue;
      throw InputError("advise does not take " + std::string(parameter->name) +
                       "; use predict for that");
    }
  }
  take_symptoms();
  if (has_export(scenario_, context)) exported_ = infer_workload(scenario_, context);
  take_load_from_export(seen_tps);
  Anchor anchor = find_anchor(scenario_, context, kEffortToRank);
  anchor.warnings.insert(anchor.warnings.end(), anchor_.warnings.begin(), anchor_.warnings.end());
  anchor_ = std::move(anchor);
  if (scenario_.has(kAnchor) || scenario_.has(kLoadFactor)) observed_ = as_observed(scenario_);
  scenario_ = with_solved(scenario_, anchor_);
  setup_ = make_setup(scenario_, context);
  max_ = pgss::Module(scenario_, setup_).max;
  find_monitors();
  const bool records = scenario_.is_on(kPreload) && scenario_.text(kTrack) != "none";
  hides_evictions_ = records && (hides_evictions_ || setup_.evictions_are_unknown);
}

std::optional<double> WhatIf::load_tps() const { return stated_load_tps(scenario_); }

bool WhatIf::lacks_texts() const {
  return exported_ &&
         2 * std::ranges::count_if(rows(), &ExportedEntry::has_text) < std::ssize(rows());
}

void WhatIf::find_monitors() {
  for (const auto& feature : make_features(scenario_, setup_, context_)) {
    const std::string_view name = feature->name();
    if (name.empty() || name == pgss::kName || name == kComputeQueryId.name) continue;
    monitors_.push_back({.name = name, .dials = feature->dials(), .doubts = feature->doubts()});
  }
}

void WhatIf::take_symptoms() {
  const auto has_any = [&](std::initializer_list<const Parameter*> some) {
    return std::ranges::any_of(some, [&](const Parameter* one) { return scenario_.has(*one); });
  };
  hides_evictions_ = !has_any({&kWorkload, &kShapes, &kOwnStatements, &kDistinctRatio,
                               &kObservedDeallocsPerS, &kObservedEntries});
  if (has_any({&kObservedScrapeMs, &kObservedTempBytes}) && !scenario_.has(kScrapeIntervalS)) {
    scenario_.set_number(kScrapeIntervalS, kUsualScrapeIntervalS);
    anchor_.warnings.emplace_back(
        "the view is taken to be read once a minute; if not, give scrape_interval_s");
  }
  // As many shapes as a full table has rows were most likely counted in that table.
  if (scenario_.has(kShapes) &&
      !has_any({&kObservedEntries, &kFloodedBy, &kWorkload, &kOwnStatements}) &&
      !scenario_.is_on(kTableFull) && scenario_.number(kShapes) <= described_max(scenario_)) {
    scenario_.set_number(kObservedEntries, scenario_.number(kShapes));
  }
  source_of_text_size_ = pgstatsim::source_of_text_size(scenario_, context_);
  scenario_ = with_described_table(scenario_, context_);
  if (!scenario_.has(kTextBytes)) source_of_text_size_ = nullptr;
}

void WhatIf::take_load_from_export(std::optional<double> seen_tps) {
  if (!exported_ || as_observed(scenario_).has(kRate)) return;
  if (!seen_tps && exported_->window_s) seen_tps = exported_->all_calls / *exported_->window_s;
  if (!seen_tps) return;
  const double tps = counted_load_tps(scenario_, *seen_tps);
  const bool is_anchored =
      scenario_.has(kBaselineTps) || scenario_.has(kObservedTps) || scenario_.has(kObservedCpuPct);
  const auto capacity_tps = [&] {
    const Scenario rough = as_observed(scenario_).changed_by(Overrides{{"model", "analytic"}});
    return figure_of(
        predict_from(find_anchor(rough, context_, {}), rough, context_, {}, Doubts::kLeftOut),
        figures::kTps);
  };
  const double load_share = is_anchored ? 0 : tps / capacity_tps();
  if (load_share < kSaturatedShare) {
    scenario_.set_number(kRate, tps);
    return;
  }
  scenario_.set_number(kObservedTps, tps);
  if (scenario_.has(kObservedCpuMs)) return;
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

Prediction WhatIf::predicted(const Overrides& changes) const {
  if (changes.empty()) return predict_from(anchor_, scenario_, context_, kEffortToRank);
  // The anchor's own run is of the server as it is.
  Anchor anchor = anchor_;
  anchor.outcome.reset();
  anchor.is_state_known = false;
  return predict_from(anchor, scenario_.changed_by(changes), context_, kEffortOfAChange,
                      Doubts::kLeftOut);
}

Prediction WhatIf::estimated(Overrides changes) const {
  changes.emplace_back(kModel.name, "analytic");
  return predicted(changes);
}

}  // namespace pgstatsim::planning
