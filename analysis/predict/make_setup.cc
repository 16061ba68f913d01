#include "analysis/predict/make_setup.h"

#include "analysis/inference/exported_workload.h"
#include "analysis/predict/workload_choice.h"
#include "base/wording.h"
#include "models/features/list.h"
#include "models/postgres/parameters.h"

namespace pgstatsim {
namespace {

using namespace parameters;

/// Enough to keep every vCPU busy while a client waits for its answer.
constexpr int kDefaultClientsPerVcpu = 2;

Protocol protocol_named(const std::string& name) {
  if (name == "simple") return Protocol::kSimple;
  return name == "extended" ? Protocol::kExtended : Protocol::kPrepared;
}

void choose_machine(const Scenario& scenario, const Context& context, Setup& setup) {
  Machine& machine = setup.machine = context.machines.find(scenario.text(kMachine));
  if (scenario.has(kClockReadNs)) machine.costs.clock_read_ns = scenario.number(kClockReadNs);
  const auto cores = static_cast<int>(scenario.given_number(kCores).value_or(machine.vcpus));
  if (cores > kCores.max) {
    throw InputError(machine.name + " has " + format_number(cores) + " vCPUs, and the limit is " +
                     format_number(kCores.max) + "; give cores");
  }
  setup.topology = machine.topology(cores);
  if (cores > machine.measured_up_to_vcpus && machine.evidence != "extrapolated") {
    machine.evidence = "extrapolated";
    setup.warnings.push_back("the costs of " + machine.name + " were measured on up to " +
                             format_number(machine.measured_up_to_vcpus) +
                             " vCPUs, so contention on " + format_number(cores) +
                             " is extrapolated; compare with a profile of that size");
  }
}

}  // namespace

Scenario with_settings(Scenario scenario, const Context& context) {
  const bool is_export = has_export(scenario, context);
  for (const Parameter* file : {&kSettings, &kWorkload}) {
    const auto found =
        scenario.has(*file) ? context.settings.find(scenario.text(*file)) : context.settings.end();
    if (found == context.settings.end()) continue;
    for (const auto& [name, value] : found->second) {
      if (!scenario.has(find_parameter(all_parameters(), name))) scenario.set(name, value);
      if (name == "max" && is_export && !scenario.has(kExportMax))
        scenario.set("export_max", value);
    }
  }
  return scenario;
}

Setup make_setup(const Scenario& scenario, const Context& context) {
  Setup setup;
  choose_machine(scenario, context, setup);
  setup.clients = static_cast<int>(
      scenario.given_number(kClients).value_or(kDefaultClientsPerVcpu * setup.topology.vcpus));
  setup.clients_are_remote = scenario.text(kClientHost) == "remote";
  setup.rules = version_rules(scenario.text(kPgVersion));
  setup.protocol = protocol_named(scenario.text(kProtocol));
  setup.starts_empty = scenario.has(kStatements);
  setup.seed = static_cast<std::uint64_t>(scenario.number(kSeed));
  choose_workload(scenario, context, setup);
  return setup;
}

Features make_features(const Scenario& scenario, const Setup& setup, const Context& context,
                       Statistics statistics) {
  Features features;
  const FeatureInputs inputs{.scenario = scenario,
                             .setup = setup,
                             .memo = *context.memo,
                             .check_interrupt = context.check_interrupt,
                             .earlier = features};
  const auto add = [&](FeatureRecord::Make make) {
    if (make == nullptr) return;
    if (auto feature = make(inputs)) features.push_back(std::move(feature));
  };
  for (const FeatureRecord& record : feature_records()) {
    add(record.make_own_work);
    if (statistics == Statistics::kAsGiven) add(record.make);
  }
  return features;
}

}  // namespace pgstatsim
