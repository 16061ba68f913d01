// The 2018 patch that keeps up to two plans with each entry of pg_stat_statements. A backend
// produces the plan's text and appends it to the module's text file, where the old one is garbage.

#include <array>

#include "models/features/list.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/features/stat_statements/store/shared_table.h"
#include "models/features/stat_statements/table/churn_model.h"

namespace pgstatsim {
namespace {

using namespace parameters;

class PlanHooks : public Hooks {
 public:
  PlanHooks(const pgss::Module& module, const std::vector<double>& chances)
      : module_(module), chances_(chances) {}

  void meet(Hooks& other) override {
    if (auto* found = dynamic_cast<pgss::ModuleHooks*>(&other)) module_hooks_ = found;
  }

  sim::Task on_execute(Worker& backend, Statement statement) override {
    if (!backend.host().random.chance(chances_[statement.group])) return {};
    backend.spend(Cause::kPlans, module_.plans.text_bytes * backend.costs().explain_ns_per_byte);
    return module_hooks_->append_text(backend, statement, module_.plans.text_bytes);
  }

 private:
  const pgss::Module& module_;
  const std::vector<double>& chances_;
  pgss::ModuleHooks* module_hooks_ = nullptr;
};

class StoredPlans : public Feature {
 public:
  StoredPlans(const Scenario& scenario, const Setup& setup)
      : module_(scenario, setup),
        churn_(pgss::expected_churn(module_.traffic)),
        steady_(module_, churn_) {
    for (std::size_t group = 0; group < module_.paths.size(); ++group) {
      const double calls = setup.calls_per_statement(setup.workload.groups[group]);
      chances_.push_back(calls > 0 ? module_.plan_captures(group, churn_) / calls : 0);
    }
  }

  std::unique_ptr<Hooks> attach(Host& /*host*/) const override {
    return std::make_unique<PlanHooks>(module_, chances_);
  }

  void add_demand(const Load& load, Demand& demand) const override {
    const pgss::StepCosts steps(module_, steady_, load.costs);
    const double bytes = module_.plans.text_bytes;
    const double captures = steady_.plans_per_statement;
    const double transfer_ns = load.transfer_ns * load.other_share();
    const double turn_ns =
        (load.slowdown * steps.write_ns(bytes)) + (steps.write_transfers(bytes) * transfer_ns);
    const double utilization = load.statements_per_ns * captures * turn_ns * load.other_share();
    demand.usage.cpu_ns[Cause::kPlans] +=
        captures * load.slowdown * bytes * load.costs.explain_ns_per_byte;
    demand.usage.cpu_ns[Cause::kTextWrites] +=
        captures *
        ((load.slowdown * steps.open_ns) + (load.costs.file_open_transfers * transfer_ns) +
         turn_ns + queue_wait_ns(turn_ns, utilization));
    demand.add_serial((captures * turn_ns) + demand.paused_ns, Cause::kTextWrites);
  }

 private:
  pgss::Module module_;
  pgss::Churn churn_;
  pgss::SteadyState steady_;
  std::vector<double> chances_;  // By group, that an execution stores a plan.
};

}  // namespace

FeatureKind stored_plans_kind() {
  static constexpr std::array kParameters{&kStoredPlans, &kPlanBytes, &kPlanCaptureRatio};
  return {.parameters = kParameters,
          .make = [](const Scenario& scenario, const Setup& setup,
                     const Context& /*context*/) -> std::unique_ptr<const Feature> {
            scenario.refuse_without(kPlanBytes, kStoredPlans);
            scenario.refuse_without(kPlanCaptureRatio, kStoredPlans);
            if (scenario.number(kStoredPlans) == 0) return nullptr;
            if (!scenario.is_on(kPreload) || !pgss::Module(scenario, setup).has_text_file) {
              throw InputError("stored_plans needs the module loaded, with its texts in a file");
            }
            return std::make_unique<StoredPlans>(scenario, setup);
          }};
}

}  // namespace pgstatsim
