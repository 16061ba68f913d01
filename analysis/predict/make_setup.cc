#include "analysis/predict/make_setup.h"

#include <algorithm>
#include <cmath>

#include "analysis/predict/workload_choice.h"
#include "base/wording.h"
#include "models/features/list.h"
#include "models/features/stat_statements/module/symptoms.h"
#include "models/postgres/own_work.h"
#include "models/postgres/parameters.h"
#include "workloads/waiting.h"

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
  if (scenario.has(kAnchor)) {
    const std::string source = scenario.changed_by(kAnchor).text(kMachine);
    if (source != scenario.text(kMachine)) {
      setup.timed_cpu_factor =
          machine.costs.execute_ns / context.machines.find(source).costs.execute_ns;
    }
  }
  if (scenario.has(kClockReadNs)) machine.costs.clock_read_ns = scenario.number(kClockReadNs);
  const auto cores = static_cast<int>(scenario.given_number(kCores).value_or(machine.vcpus));
  if (cores > kCores.max) {
    throw InputError(machine.name + " has " + format_number(cores) + " vCPUs, and the limit is " +
                     format_number(kCores.max) + "; give --cores");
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

/// Twice the cores would leave a server idle whose statements mostly wait, and hide the cost.
void add_clients_for_waits(const Scenario& scenario, bool is_export, Setup& setup) {
  // There the wait is solved for, and follows from the clients.
  if (scenario.has(kObservedTps) && scenario.has(kObservedCpuPct)) return;
  if (scenario.has(kObservedTps) && scenario.has(kObservedWaitingPct) && !is_export) return;
  if (wait_range(setup.workload).most_ns == 0 && !scenario.has(kWaitMs)) return;
  const Phases mean = OwnWork(setup, 1).mean;
  setup.clients = static_cast<int>(
      std::min(std::floor(setup.clients * (1 + (mean.wait_ns / mean.cpu_ns()))), kClients.max));
}

void take_setting(const std::string& name, const std::string& value, const std::string& file,
                  bool is_export, Scenario& scenario) {
  const std::string origin =
      "the " + (name == kPgVersion.name ? "version" : "setting " + name) + " of " + file;
  const auto take_as = [&](const Parameter& parameter) {
    if (!scenario.has(parameter)) scenario.set_from(origin, parameter.name, value);
  };
  take_as(find_parameter(all_parameters(), name));
  if (is_export && name == "max") take_as(kExportMax);
  if (is_export && name == kPgVersion.name) take_as(kExportVersion);
}

}  // namespace

Scenario with_settings(Scenario scenario, const Context& context) {
  const bool is_export = has_export(scenario, context);
  if (scenario.has(kExportVersion) && !scenario.has(kPgVersion)) {
    scenario.set_from(scenario.name_of(kExportVersion), kPgVersion.name,
                      scenario.text(kExportVersion));
  }
  for (const Parameter* file : {&kSettings, &kWorkload}) {
    const auto found =
        scenario.has(*file) ? context.settings.find(scenario.text(*file)) : context.settings.end();
    if (found == context.settings.end()) continue;
    for (const auto& [name, value] : found->second) {
      take_setting(name, value, scenario.text(*file), is_export, scenario);
    }
  }
  return scenario;
}

Scenario with_export_version(Scenario scenario, const Context& context) {
  const bool has_families = has_export(scenario, context) || scenario.has(kFloodedBy);
  if (!has_families || with_settings(scenario, context).has(kExportVersion)) {
    return scenario;
  }
  const std::string own = scenario.text(kPgVersion);
  for (const Parameter* overrides : {&kAnchor, &kAgainst}) {
    const Scenario other = scenario.changed_by(*overrides);
    const std::string version = other.text(kPgVersion);
    if (version == own ||
        (scenario.has(kWorkload) && other.text(kWorkload) != scenario.text(kWorkload)))
      continue;
    scenario.set(kPgVersion.name, own);
    scenario.set(kExportVersion.name, std::stod(version) < std::stod(own) ? version : own);
    break;
  }
  return scenario;
}

Setup make_setup(const Scenario& scenario, const Context& context, const Variation& variation) {
  Setup setup;
  choose_machine(scenario, context, setup);
  setup.clients = static_cast<int>(
      scenario.given_number(kClients).value_or(kDefaultClientsPerVcpu * setup.topology.vcpus));
  setup.clients_are_remote = scenario.text(kClientHost) == "remote";
  setup.rules = version_rules(scenario.text(kPgVersion));
  setup.protocol = protocol_named(scenario.text(kProtocol));
  setup.starts_empty = scenario.has(kStatements);
  setup.seed = static_cast<std::uint64_t>(scenario.number(kSeed));
  setup.pipeline = static_cast<int>(scenario.number(kPipeline));
  if (!setup.rules.is_checked) {
    setup.warnings.push_back("the rules of version " + std::string(setup.rules.name) +
                             " come from its development, and have not been checked on a server");
  }
  choose_workload(scenario, context, variation.guess, setup);
  if (!scenario.has(kClients) && !scenario.has(kOwnStatements))
    add_clients_for_waits(scenario, has_export(scenario, context), setup);
  setup.varied_doubt = variation.doubt;
  setup.clients = variation.busy_connections.value_or(setup.clients);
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
