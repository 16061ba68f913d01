// pg_qualstats. Every statement notes under one exclusive lock whether it is sampled. A sampled one
// counts rows and buffers at each node, collects its plan's predicates, and merges them into a
// shared table under another exclusive lock.

#include <algorithm>
#include <cmath>

#include "models/features/monitoring/shared/costs.h"
#include "models/features/monitoring/shared/entry_table.h"
#include "models/features/monitoring/shared/plan_nodes.h"
#include "models/features/monitoring/shared/settings.h"
#include "models/features/stat_statements/module/costs.h"

namespace pgstatsim::qualstats {
namespace {

using namespace monitoring;

constexpr Parameter kLoaded = library("pg_qualstats", "Whether pg_qualstats is loaded.");
constexpr Parameter kEnabled = on_or_off("pg_qualstats_enabled", "pg_qualstats.enabled", "on",
                                         "Whether pg_qualstats collects anything.");
constexpr Parameter kSampleRate{
    .name = "pg_qualstats_sample_rate",
    .unit = "share",
    .default_value = "-1",
    .min = -1,
    .max = 1,
    .help =
        "The share of the statements that pg_qualstats looks at. -1 means one in max_connections.",
    .setting = "pg_qualstats.sample_rate"};
constexpr Parameter kTrackConstants =
    on_or_off("pg_qualstats_track_constants", "pg_qualstats.track_constants", "on",
              "Whether pg_qualstats keeps an entry for each constant of a predicate.");
constexpr Parameter kMax{.name = "pg_qualstats_max",
                         .kind = Parameter::Kind::kInteger,
                         .unit = "entries",
                         .default_value = "1000",
                         .min = 100,
                         .max = 5e6,
                         .help = "The most entries that pg_qualstats keeps.",
                         .setting = "pg_qualstats.max"};

constexpr Cost kPredicateStartNs = cpu_cost(
    "predicate_start_ns", "ns",
    "Making and dropping the local table of predicates for a statement that pg_qualstats samples.",
    {1500, kOnIceLake});
constexpr Cost kPredicateNs =
    cpu_cost("predicate_ns", "ns", "Finding a plan's predicate, hashing it and noting it locally.",
             {1500, kOnIceLake});

constexpr Cause kQualstats{
    .name = "pg_qualstats", .words = "the work of pg_qualstats", .label = "pg_qualstats"};

constexpr Resource kSampledLock{.name = "qualstats_sampled_lwlock",
                                .words = "the LWLock that pg_qualstats takes for every statement",
                                .cause = &kQualstats,
                                .wait_event = Resource::WaitEvent::kLwLock};
constexpr Resource kTableLock{.name = "qualstats_table_lwlock",
                              .words = "the LWLock of pg_qualstats' table",
                              .cause = &kQualstats,
                              .wait_event = Resource::WaitEvent::kLwLock};
constexpr Resource kExampleLock{.name = "qualstats_example_lwlock",
                                .words = "the LWLock of pg_qualstats' example queries",
                                .cause = &kQualstats,
                                .wait_event = Resource::WaitEvent::kLwLock};

class Qualstats : public PerStatement {
 public:
  explicit Qualstats(const FeatureInputs& inputs)
      : PerStatement(inputs.setup),
        is_enabled_(inputs.scenario.is_on(kEnabled)),
        sample_rate_(inputs.scenario.number(kSampleRate) < 0 ? 1 / max_connections(inputs)
                                                             : inputs.scenario.number(kSampleRate)),
        tracks_constants_(inputs.scenario.is_on(kTrackConstants)),
        evictions_(traffic(static_cast<int>(inputs.scenario.number(kMax))), inputs.memo) {}

  std::string_view name() const override { return kLoaded.name; }
  Burden burden(const Outcome& outcome) const override {
    return evictions_.burden(setup(), outcome);
  }
  std::vector<const Doubt*> doubts() const override { return {&kPlanDoubt}; }

  void write_steps(const Costs& costs, Script& script) const override {
    script.add(Hook::kStart,
               note_in_slot(setup(), costs, kSampledLock, [this](const QueryGroup& group) {
                 return is_enabled_ && group.has_plan() && !group.is_nested;
               }));
    PerStatement::write_steps(costs, script);
  }

  std::vector<Dial> dials() const override {
    return {{&kSampleRate, rates_below(sample_rate_), "its counts come from fewer statements"},
            unloading(kLoaded, "predicates are no longer counted")};
  }

 private:
  double sampled_share(const Call& call) const {
    return is_enabled_ && call.group.has_plan() ? sample_rate_ : 0;
  }
  double predicates(const Call& call) const { return plan_of(call, setup()).predicates; }

  /// A plan that is made for one call has its constants, which are taken never to repeat.
  pgss::Traffic traffic(int max) const {
    pgss::Traffic traffic{.max = max, .groups = {}};
    const Statements statements = statements_of({});
    for (const Call& call : statements.calls) {
      const bool is_endless =
          tracks_constants_ && call.group.has_constants && setup().plans(call.group);
      const double entries = std::ceil(predicates(call));
      const double keys = std::max(static_cast<double>(call.group.keys) * entries, 1.0);
      traffic.groups.push_back(
          {.keys = is_endless ? static_cast<double>(kEndlessKeys) : keys,
           .calls_per_statement = call.per_statement * sampled_share(call) * predicates(call)});
    }
    return traffic;
  }

  Steps steps(const Statements& statements) const override {
    const Costs& costs = statements.costs;
    const auto sampled = [this](const Call& call) { return sampled_share(call); };
    const auto merges = [&](const Call& call) {
      return sampled(call) * std::min(predicates(call), 1.0);
    };
    const double merged = statements.mean(
        [this](const Call& call) { return std::max(predicates(call), 1.0); }, merges);
    const double inserted = statements.per_statement([this](const Call& call) {
      return evictions_.insertions(call);
    }) / (statements.per_statement(merges) + 1e-300);
    const Work merging{
        .compute_ns = (merged * costs[pgss::kLookupNs]) + (inserted * costs[pgss::kInsertNs]),
        .transfers = merged + (inserted * costs[pgss::kInsertTransfers])};
    return steps_of(
        statements.compute(
            kQualstats,
            [&](const Call& call) {
              return statements.hooks_ns(call) +
                     (sampled(call) *
                      (instrumenting_ns(statements, call, {.buffers = true}) +
                       (statements.chill(call, sampled(call)) *
                        (costs[kPredicateStartNs] + (predicates(call) * costs[kPredicateNs])))));
            }),
        repeat((tracks_constants_ ? 1 : 0) * statements.each(sampled),
               steps_of(hold(kExampleLock, LockMode::kShared,
                             steps_of(compute(kQualstats, costs[pgss::kLookupNs]))))),
        repeat(statements.each(merges), steps_of(hold(kTableLock, LockMode::kExclusive,
                                                      steps_of(spend(kQualstats, merging))))),
        evictions_.passes(statements, kTableLock));
  }

  bool is_enabled_;
  double sample_rate_;
  bool tracks_constants_;
  Evictions evictions_;
};

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  if (!is_loaded(inputs.scenario, kLoaded)) return nullptr;
  return std::make_unique<Qualstats>(inputs);
}

}  // namespace

FeatureRecord record() {
  return {
      .title = "pg_qualstats",
      .parameters = {&kLoaded, &kEnabled, &kSampleRate, &kTrackConstants, &kMax, &kMaxConnections},
      .costs = {&kPredicateStartNs, &kPredicateNs},
      .causes = {&kQualstats},
      .resources = {&kSampledLock, &kTableLock, &kExampleLock},
      .is_advisable = true,
      .make = make};
}

}  // namespace pgstatsim::qualstats
