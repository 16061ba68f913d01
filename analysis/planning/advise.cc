#include "analysis/planning/advise.h"

#include <algorithm>
#include <iterator>

#include "analysis/inference/described_table.h"
#include "analysis/planning/gaps.h"
#include "analysis/predict/measured_figures.h"
#include "analysis/predict/shares.h"
#include "base/parallel.h"
#include "models/features/stat_statements/module/symptoms.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::planning {
namespace {

using namespace parameters;

/// With only a limit on pauses, throughput may stay as it is, give or take the sampling error.
constexpr double kSameLossPoints = 0.5;

Grounds grounds_of(const WhatIf& server) {
  const Parameter* source = server.source_of_text_size();
  const auto& exported = server.exported();
  return {.knows_load = server.load_tps().has_value(),
          .knows_machine = server.scenario().has(kMachine),
          .knows_evictions = !server.hides_evictions(),
          .has_export = exported.has_value(),
          .lacks_texts = server.lacks_texts(),
          .is_table_full = exported ? exported->is_full : is_described_as_full(server.scenario()),
          .sends_single_statements = server.setup().workload.statements_per_transaction() == 1,
          .source_of_text_size = source == nullptr ? "" : source->name,
          .version = server.setup().rules.major};
}

void add_warnings(Advice& advice) {
  advice.warnings = advice.now.warnings;
  // The symptoms say more of the wait shares.
  std::erase_if(advice.warnings, warns_of_observed_share);
  const std::string of_machine = default_machine_warning(advice.now.machine);
  if (!advice.grounds.knows_machine && std::ranges::count(advice.warnings, of_machine) == 0) {
    advice.warnings.push_back(of_machine);
  }
  if (!advice.grounds.knows_load) {
    advice.warnings.emplace_back(
        "the load is unknown, so this is for a server at full load; give --rate, or use capture");
  }
}

std::optional<TableSize> smallest_max(const WhatIf& server, const Budget& budget,
                                      const Advice& advice) {
  if (!budget.loss_pct && !budget.pause_ms) return std::nullopt;
  const double same_pct = figure_of(advice.now, figures::kCapacityLossPct) + kSameLossPoints;
  return smallest_max_within(server, advice.by_max, budget.loss_pct.value_or(same_pct),
                             budget.pause_ms);
}

}  // namespace

Advice diagnose(const Periods& periods, const Budget& budget) {
  const WhatIf& server = *periods.judged;
  const WhatIf& present = *periods.present;
  Advice advice;
  advice.periods = periods.both;
  advice.periods_disagree = periods.disagree;
  advice.now = server.predicted({});
  advice.present = &present == &server ? advice.now : present.predicted({});
  advice.rate_tps = present.scenario().given_number(kRate);
  advice.symptoms = judge_symptoms(present, advice.present);
  advice.max = server.max();
  advice.grounds = grounds_of(server);
  advice.census = take_census(server);
  advice.tracked_keys = tracked_keys(server);

  const std::vector<Harm> harms = harms_of(server, {}, advice.now, budget);
  advice.findings = find_causes(harms, advice.now);
  if (std::ranges::find(harms, kLeftoverTexts, &Harm::name)->is_notable()) {
    std::erase_if(advice.symptoms, [](const Symptom& symptom) {
      return symptom.parameter == kObservedTextFileBytes.name;
    });
  }
  advice.gaps = find_gaps(server, advice.now, advice.symptoms, budget);
  if (periods.has_stopped_filling) std::erase(advice.gaps, "later_capture");
  // With two readings, the harms are those of only one of them.
  if (!server.has_two_readings()) advice.harms = notable(harms);
  if (advice.harms.empty()) {
    advice.diagnosis = advice.gaps.empty() ? "not_this_module" : "unknown";
  } else {
    advice.diagnosis = advice.harms.front().cause;
  }
  add_warnings(advice);
  if (periods.has_stopped_filling) {
    std::erase_if(advice.warnings, [](const std::string& text) {
      return text.find(kStillFilling) != std::string::npos;
    });
  }
  return advice;
}

void add_remedies(const WhatIf& server, const Budget& budget, Advice& advice) {
  if (advice.harms.empty()) return;
  if (advice.by_max.empty()) advice.by_max = scan_table_sizes(server);
  const std::vector<Harm> harms = harms_of(server, {}, advice.now, budget);
  const Patient patient{.server = server, .now = advice.now, .harms = harms, .budget = budget};
  std::vector<Remedy> remedies = turn_dials(patient);
  std::ranges::move(propose_remedies(patient, advice.census, advice.by_max),
                    std::back_inserter(remedies));
  advice.remedies = rank_remedies(std::move(remedies), patient);
}

Advice advise(const Scenario& scenario, const Budget& budget, const Snapshots& snapshots) {
  const Periods periods = weigh_periods(scenario, snapshots, budget);
  const WhatIf& server = *periods.judged;
  const InterruptCheck& check_interrupt = server.context().check_interrupt;
  Advice advice;
  Scaling scaling;
  std::vector<TableSize> by_max;
  side_by_side(
      check_interrupt, [&] { advice = diagnose(periods, budget); },
      [&] { scaling = scan_core_counts(*periods.present); },
      [&] { by_max = scan_table_sizes(server); });
  advice.scaling = std::move(scaling);
  advice.by_max = std::move(by_max);
  side_by_side(
      check_interrupt, [&] { advice.smallest_max = smallest_max(server, budget, advice); },
      [&] { add_remedies(server, budget, advice); });
  return advice;
}

}  // namespace pgstatsim::planning
