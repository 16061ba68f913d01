// Computing query ids. The core does it from version 14, and the module before.

#include <array>

#include "models/features/list.h"
#include "models/features/stat_statements/module/parameters.h"

namespace pgstatsim {
namespace {

using namespace parameters;

class JumbleHooks : public Hooks {
 public:
  explicit JumbleHooks(const Workload& workload) : workload_(workload) {}

  sim::Task on_parse(Worker& backend, Statement statement) override {
    backend.spend(Cause::kJumbling,
                  backend.costs().jumble_ns * workload_.groups[statement.group].tree_size);
    return {};
  }

 private:
  const Workload& workload_;
};

class QueryJumble : public Feature {
 public:
  explicit QueryJumble(const Setup& setup) : workload_(setup.workload) {
    for (const QueryGroup& group : workload_.groups) {
      if (setup.parses(group))
        trees_per_statement_ += setup.calls_per_statement(group) * group.tree_size;
    }
  }

  std::unique_ptr<Hooks> attach(Host& /*host*/) const override {
    return std::make_unique<JumbleHooks>(workload_);
  }

  void add_demand(const Load& load, Demand& demand) const override {
    demand.usage.cpu_ns[Cause::kJumbling] +=
        load.slowdown * load.costs.jumble_ns * trees_per_statement_;
  }

 private:
  const Workload& workload_;
  double trees_per_statement_ = 0;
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

}  // namespace

FeatureKind query_jumble_kind() {
  static constexpr std::array kParameters{&kComputeQueryId};
  return {.parameters = kParameters,
          .advisable = kParameters,
          .make = [](const Scenario& scenario, const Setup& setup,
                     const Context& /*context*/) -> std::unique_ptr<const Feature> {
            return jumbles(scenario, setup.rules) ? std::make_unique<QueryJumble>(setup) : nullptr;
          }};
}

}  // namespace pgstatsim
