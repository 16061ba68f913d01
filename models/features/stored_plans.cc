// The 2018 patch that keeps up to two plans with each entry of pg_stat_statements. A backend
// produces the plan's text and appends it to the module's text file, where the old one is garbage.

#include "models/features/stat_statements/module/parameters.h"
#include "models/features/stat_statements/stat_statements.h"

namespace pgstatsim::stored_plans {
namespace {

using namespace parameters;

constexpr Cost kExplainNsPerByte =
    cpu_cost("explain_ns_per_byte", "ns/byte", "Producing the text of a plan.",
             {70, "benchmarks/feature_costs.py on a guest of an AMD Zen 3"});

constexpr Cause kPlans{.name = "plans", .words = "producing the texts of plans"};

class StoredPlans : public Feature {
 public:
  explicit StoredPlans(const pgss::StatStatements& statements)
      : statements_(statements),
        capture_chance_(
            Amount::by_index(statements.module().setup.workload, [&](std::size_t group) {
              const Setup& setup = statements.module().setup;
              const double calls = setup.calls_per_statement(setup.workload.groups[group]);
              return calls > 0
                         ? statements.module().plan_captures(group, statements.churn()) / calls
                         : 0;
            })) {}

  std::string_view name() const override { return kStoredPlans.name; }

  void write_steps(const Costs& costs, Script& script) const override {
    const std::uint32_t bytes = statements_.module().plans.text_bytes;
    script.add(Hook::kExecute,
               repeat(capture_chance_, steps_of(compute(kPlans, bytes * costs[kExplainNsPerByte]),
                                                statements_.append_text(costs, bytes))));
  }

 private:
  const pgss::StatStatements& statements_;
  Amount capture_chance_;
};

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  inputs.scenario.refuse_without(kPlanBytes, kStoredPlans);
  inputs.scenario.refuse_without(kPlanCaptureRatio, kStoredPlans);
  if (inputs.scenario.number(kStoredPlans) == 0) return nullptr;
  const pgss::StatStatements* statements = pgss::find_module(inputs.earlier);
  if (statements != nullptr && statements->module().has_text_file) {
    return std::make_unique<StoredPlans>(*statements);
  }
  throw InputError("stored_plans needs the module loaded, with its texts in a file");
}

}  // namespace

FeatureRecord record() {
  return {.title = "Stored plans",
          .parameters = {&kStoredPlans, &kPlanBytes, &kPlanCaptureRatio},
          .costs = {&kExplainNsPerByte},
          .causes = {&kPlans},
          .make = make};
}

}  // namespace pgstatsim::stored_plans
