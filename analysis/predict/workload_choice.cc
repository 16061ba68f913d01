#include "analysis/predict/workload_choice.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/inference/described_table.h"
#include "base/wording.h"
#include "models/postgres/parameters.h"
#include "workloads/ddl_loops.h"
#include "workloads/synthetic.h"
#include "workloads/waiting.h"

namespace pgstatsim {
namespace {

using namespace parameters;

constexpr double kBytesPerScale = 15e6;
constexpr double kPgbenchDefaultScale = 100;

/// A doubt about less of a statement's time than this is small beside its parsing and round trip.
constexpr double kNotableDoubtNs = 100'000;

/// The texts that make a file large are rarely those that are sent most.
constexpr double kUsualStatementBytes = 1000;

struct PgbenchLoad {
  std::string_view name;
  Workload (*make)(std::uint64_t scale);
};

constexpr std::array<PgbenchLoad, 3> kPgbenchLoads{{
    {"select-only", [](std::uint64_t /*scale*/) { return select_only(); }},
    {"tpcb-like", tpcb_like},
    {"bulk-copy", bulk_copy},
}};

std::optional<Workload> built_in_workload(const Scenario& scenario) {
  const std::string name = scenario.text(kWorkload);
  const auto scale =
      static_cast<std::uint64_t>(scenario.given_number(kScale).value_or(kPgbenchDefaultScale));
  const auto* const load = std::ranges::find(kPgbenchLoads, name, &PgbenchLoad::name);
  if (load != kPgbenchLoads.end()) return load->make(scale);
  return ddl_loop(name, std::stod(scenario.text(kPgVersion)));
}

void check_workload_choice(const Scenario& scenario, const Context& context) {
  constexpr std::string_view kWhy = "each says which queries recur";
  for (const Parameter* other : {&kShapes, &kZipf, &kOwnStatements}) {
    scenario.refuse_both(kWorkload, *other, kWhy);
  }
  scenario.refuse_both(kOwnStatements, kShapes, kWhy);
  scenario.refuse_both(kOwnStatements, kZipf, kWhy);
  scenario.refuse_both(kNoConstants, kListLength, "a list is made of constants");
  scenario.refuse_both(kPlan, kAggregatedRows, "each says what a statement's plan does");
  scenario.refuse_without(kDistinctPool, kDistinctRatio);
  const bool is_export = has_export(scenario, context);
  if (scenario.has(kWorkload) && !is_export && !built_in_workload(scenario)) {
    throw InputError("unknown workload " + quote(scenario.text(kWorkload)) +
                     ", and no file of that name; did you mean " +
                     nearest_name(scenario.text(kWorkload), built_in_workloads()) + "?");
  }
  for (const Parameter* of_shape : {&kColumns, &kJoins, &kListLength, &kAggregatedRows}) {
    if (scenario.has(kDistinctRatio) || (is_export && of_shape == &kListLength)) continue;
    scenario.refuse_both(kWorkload, *of_shape, "each says what the statements are like");
  }
  for (const Parameter* of_export : {&kInfo, &kExportMax, &kExportVersion, &kRewritten}) {
    const bool is_of_families = of_export == &kExportVersion || of_export == &kRewritten;
    if (!scenario.has(*of_export) || is_export || (is_of_families && flood_of(scenario))) continue;
    throw InputError(std::string(of_export->name) +
                     " belongs to an export of the view; give that as workload");
  }
}

QueryGroup stated_shape(const Scenario& scenario) {
  QueryGroup shape = select_by_key(scenario.number(kColumns), scenario.number(kJoins),
                                   scenario.given_number(kListLength).value_or(0));
  if (scenario.number(kAggregatedRows) > 0) add_aggregate(shape, scenario.number(kAggregatedRows));
  if (scenario.has(kTextBytes))
    shape.text_bytes = static_cast<std::uint32_t>(scenario.number(kTextBytes));
  shape.has_constants = !scenario.is_on(kNoConstants);
  return shape;
}

void choose_wait(const Scenario& scenario, Guess guess, Setup& setup) {
  if (scenario.has(kWaitMs)) {
    set_mean_wait(setup.workload, 1e6 * scenario.number(kWaitMs));
    return;
  }
  const WaitRange range = wait_range(setup.workload);
  if (guess != Guess::kLikeliest) {
    // The less CPU time a statement takes, the more statistics count.
    set_mean_wait(setup.workload, guess == Guess::kMild ? range.least_ns : range.most_ns);
  }
  if (range.most_ns - range.least_ns < kNotableDoubtNs || scenario.has(kObservedTps) ||
      scenario.has(kBaselineTps))
    return;
  const auto in_ms = [](double ns) { return format_number(std::round(ns / 1e4) / 100); };
  setup.warnings.push_back(
      "the export does not tell CPU time from waiting: a statement is taken to wait " +
      in_ms(range.likely_ns) + " ms, and may wait " + in_ms(range.least_ns) + " to " +
      in_ms(range.most_ns) +
      ", so the capacity may be far off; give observed_waiting_pct, or observed_cpu_pct and rate");
}

void take_plan(const Scenario& scenario, const Context& context, Workload& workload) {
  if (!scenario.has(kPlan)) return;
  const auto found = context.plans.find(scenario.text(kPlan));
  if (found == context.plans.end()) {
    throw InputError("the plan " + quote(scenario.text(kPlan)) + " has not been read");
  }
  apply_plan(found->second, workload);
}

void restyle(Workload& workload, const Scenario& scenario, const QueryGroup& shape) {
  for (QueryGroup& group : workload.groups) {
    if (group.is_utility()) continue;
    if (scenario.has(kTextBytes)) group.text_bytes = shape.text_bytes;
    group.has_constants = shape.has_constants;
  }
}

}  // namespace

std::vector<std::string> built_in_workloads() {
  std::vector<std::string> names;
  names.reserve(kPgbenchLoads.size());
  for (const PgbenchLoad& load : kPgbenchLoads) names.emplace_back(load.name);
  for (const std::string_view name : ddl_loop_names()) names.emplace_back(name);
  return names;
}

void choose_workload(const Scenario& scenario, const Context& context, Guess guess, Setup& setup) {
  check_workload_choice(scenario, context);
  const QueryGroup shape = stated_shape(scenario);
  double default_scale = 1;
  if (scenario.has(kOwnStatements)) {
    setup.workload = own_statements(static_cast<std::uint32_t>(scenario.number(kOwnStatements)),
                                    setup.clients, shape);
  } else if (!scenario.has(kWorkload)) {
    QueryGroup recurring = shape;
    if (flood_of(scenario)) recurring.text_bytes = QueryGroup{}.text_bytes;
    setup.workload = recurring_shapes(static_cast<std::uint64_t>(scenario.number(kShapes)),
                                      scenario.number(kZipf), recurring);
    if (const auto flood = flood_of(scenario)) {
      const int merging = facts_of(flood->family).merged_from_version;
      if (merging > 0 && merging <= version_rules(scenario.text(kExportVersion)).major) {
        setup.warnings.push_back("from version " + std::to_string(merging) +
                                 " on, most such entries are merged into one, so these are taken "
                                 "to be of a kind that stays apart; check pg_version");
      }
    }
    if (is_full_at_unknown_rate(scenario)) {
      setup.evictions_are_unknown = true;
      setup.unknown = kUnknownEvictions;
    }
  } else if (auto built_in = built_in_workload(scenario)) {
    setup.workload = std::move(*built_in);
    restyle(setup.workload, scenario, shape);
    default_scale = setup.workload.commits_each_statement ? 1 : kPgbenchDefaultScale;
    if (setup.workload.is_bulk_load() && scenario.number(kDistinctRatio) > 0) {
      throw InputError("bulk-copy sends no queries, so it takes no distinct_ratio");
    }
  } else {
    const ExportedWorkload exported = infer_workload(scenario, context, guess);
    setup.workload = exported.workload;
    setup.export_max = exported.max;
    setup.unknown = exported.unknown;
    setup.evictions_are_unknown = exported.evictions_are_unknown;
    setup.warnings.insert(setup.warnings.end(), exported.warnings.begin(), exported.warnings.end());
  }
  add_described_misses(scenario, shape, guess, setup.workload);
  add_nested_statements(setup.workload,
                        static_cast<std::uint32_t>(scenario.number(kNestedStatements)),
                        {.text_bytes = shape.text_bytes, .has_constants = shape.has_constants});
  take_plan(scenario, context, setup.workload);
  if (are_texts_only_weighed(scenario, context)) setup.most_sent_bytes = kUsualStatementBytes;
  choose_wait(scenario, guess, setup);
  setup.data_bytes = kBytesPerScale * scenario.given_number(kScale).value_or(default_scale);
}

}  // namespace pgstatsim
