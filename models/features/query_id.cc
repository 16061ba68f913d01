// Computing query ids. The core does it from version 14, and the module before.

#include "models/feature/feature.h"
#include "models/features/stat_statements/module/parameters.h"

namespace pgstatsim::query_id {
namespace {

using namespace parameters;

constexpr Cost kJumbleNs =
    cpu_cost("jumble_ns", "ns", "Computing the query id of a select by primary key.", {1000});

constexpr Cause kJumbling{.name = "jumbling", .words = "computing query ids"};

class QueryId : public Feature {
 public:
  explicit QueryId(const Workload& workload)
      : tree_size_(Amount::by_group(workload, &QueryGroup::tree_size)) {}

  void write_steps(const Costs& costs, Script& script) const override {
    script.add(Hook::kParse, compute(kJumbling, costs[kJumbleNs] * tree_size_));
  }

 private:
  Amount tree_size_;
};

bool jumbles(const Scenario& scenario, const VersionRules& rules) {
  if (!rules.jumbles_in_core && scenario.has(kComputeQueryId)) {
    throw InputError("compute_query_id needs pg_version 14 or later, not " +
                     std::string(rules.name));
  }
  if (scenario.text(kComputeQueryId) != "auto") return scenario.text(kComputeQueryId) == "on";
  const bool is_skipped =
      scenario.text(kTrack) == "none" && rules.parse_hook_honours_track && !rules.jumbles_in_core;
  return scenario.is_on(kPreload) && !is_skipped;
}

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  if (!jumbles(inputs.scenario, inputs.setup.rules)) return nullptr;
  return std::make_unique<QueryId>(inputs.setup.workload);
}

}  // namespace

FeatureRecord record() {
  return {.title = "Query ids",
          .parameters = {&kComputeQueryId},
          .costs = {&kJumbleNs},
          .causes = {&kJumbling},
          .is_advisable = true,
          .make = make};
}

}  // namespace pgstatsim::query_id
