// Computing query ids. The core does it from version 14, and the module before.

#include <algorithm>
#include <cmath>

#include "models/feature/feature.h"
#include "models/features/monitoring/monitor.h"
#include "models/features/stat_statements/module/accounts.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/postgres/too_old.h"

namespace pgstatsim::query_id {
namespace {

using namespace parameters;

constexpr Cost kJumbleNs =
    cpu_cost("jumble_ns", "ns", "Computing the query id of a select by primary key.", {1000});
constexpr Cost kJumbleNsPerNode =
    cpu_cost("jumble_ns_per_node", "ns/node",
             "What each further node of a parse tree adds to computing a query id.",
             {20, "measured on a guest of an AMD Zen 4"});

/// A squashed list is still looked through for anything but constants, though not hashed.
constexpr double kSquashedShareOfNode = 0.3;

constexpr Cause kJumbling{.name = "jumbling", .words = "computing query ids"};

class QueryId : public Feature {
 public:
  QueryId(const Setup& setup, std::string_view name)
      : name_(name),
        warm_share_(1 - setup.round_trips_per_statement()),
        share_of_reference_(Amount::by_group(
            setup.workload, [](const QueryGroup& group) { return group.shape.cost_ns(1, 0); })),
        extra_nodes_(Amount::by_group(setup.workload, [&](const QueryGroup& group) {
          const double squashed = setup.rules.squashes_lists ? group.shape.listed_constants : 0;
          return std::max(group.shape.extra_nodes() - (squashed * (1 - kSquashedShareOfNode)), 0.0);
        })) {}

  std::string_view name() const override { return name_; }

  void write_steps(const Costs& costs, Script& script) const override {
    const double warmth = std::lerp(1.0, costs.warm_hook_share, warm_share_);
    script.add(Hook::kParse,
               steps_of(compute(kJumbling, warmth * costs[kJumbleNs] * share_of_reference_),
                        compute(kJumbling, costs[kJumbleNsPerNode] * extra_nodes_)));
  }

 private:
  std::string_view name_;
  double warm_share_;
  Amount share_of_reference_;
  Amount extra_nodes_;
};

bool jumbles(const Scenario& scenario, const VersionRules& rules) {
  if (!rules.jumbles_in_core && scenario.has(kComputeQueryId)) {
    refuse_too_old(scenario, scenario.name_of(kComputeQueryId), "14");
  }
  if (scenario.text(kComputeQueryId) != "auto") return scenario.text(kComputeQueryId) == "on";
  const bool is_skipped =
      scenario.text(kTrack) == "none" && rules.parse_hook_honours_track && !rules.jumbles_in_core;
  return (scenario.is_on(kPreload) && !is_skipped) || monitor::is_loaded(scenario);
}

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  if (!jumbles(inputs.scenario, inputs.setup.rules)) return nullptr;
  return std::make_unique<QueryId>(
      inputs.setup, inputs.scenario.is_on(kPreload) ? pgss::kName : kComputeQueryId.name);
}

}  // namespace

FeatureRecord record() {
  return {.title = "Query ids",
          .parameters = {&kComputeQueryId},
          .costs = {&kJumbleNs, &kJumbleNsPerNode},
          .causes = {&kJumbling},
          .is_advisable = true,
          .make = make};
}

}  // namespace pgstatsim::query_id
