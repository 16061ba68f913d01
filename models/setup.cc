#include "models/setup.h"

#include "models/exported_workload.h"
#include "models/server_parameters.h"
#include "models/wording.h"
#include "workloads/ddl_loops.h"
#include "workloads/synthetic.h"

namespace pgstatsim {
namespace {

using namespace parameters;

constexpr double kBytesPerScale = 15e6;
constexpr double kPgbenchDefaultScale = 100;

Protocol protocol_named(const std::string& name) {
  if (name == "simple") return Protocol::kSimple;
  return name == "extended" ? Protocol::kExtended : Protocol::kPrepared;
}

std::optional<Workload> built_in_workload(const Scenario& scenario) {
  const std::string name = scenario.text(kWorkload);
  const auto scale =
      static_cast<std::uint64_t>(scenario.given_number(kScale).value_or(kPgbenchDefaultScale));
  if (name == "select-only") return select_only();
  if (name == "tpcb-like") return tpcb_like(scale);
  if (name == "bulk-copy") return bulk_copy(scale);
  return ddl_loop(name, std::stod(scenario.text(kPgVersion)));
}

void check_workload_choice(const Scenario& scenario, const Context& context) {
  constexpr std::string_view kWhy = "each says which queries recur";
  for (const Parameter* other : {&kShapes, &kZipf, &kOwnStatements}) {
    scenario.refuse_both(kWorkload, *other, kWhy);
  }
  scenario.refuse_both(kOwnStatements, kShapes, kWhy);
  scenario.refuse_both(kOwnStatements, kZipf, kWhy);
  if (scenario.has(kDistinctPool) && !scenario.has(kDistinctRatio)) {
    throw InputError("distinct_pool has no effect without distinct_ratio; give that too");
  }
  const bool is_export = has_export(scenario, context);
  if (scenario.has(kWorkload) && !is_export && !built_in_workload(scenario)) {
    throw InputError(
        "unknown workload " + quote(scenario.text(kWorkload)) +
        ", and no file of that name; did you mean " +
        nearest_name(scenario.text(kWorkload), {"select-only", "tpcb-like", "bulk-copy",
                                                "createtable", "altertable", "createfunction"}) +
        "?");
  }
  for (const Parameter* of_export : {&kInfo, &kExportMax, &kRewritten}) {
    if (!scenario.has(*of_export) || is_export) continue;
    throw InputError(std::string(of_export->name) +
                     " belongs to an export of the view; give that as workload");
  }
}

void restyle(Workload& workload, const Scenario& scenario, const QueryGroup& shape) {
  for (QueryGroup& group : workload.groups) {
    if (group.is_utility()) continue;
    if (scenario.has(kTextBytes)) group.text_bytes = shape.text_bytes;
    group.has_constants = shape.has_constants;
  }
}

void choose_workload(const Scenario& scenario, const Context& context, Setup& setup) {
  check_workload_choice(scenario, context);
  const QueryGroup shape{.text_bytes = static_cast<std::uint32_t>(scenario.number(kTextBytes)),
                         .has_constants = !scenario.is_on(kNoConstants)};
  double default_scale = 1;
  if (scenario.has(kOwnStatements)) {
    setup.workload = own_statements(static_cast<std::uint32_t>(scenario.number(kOwnStatements)),
                                    setup.clients, shape);
  } else if (!scenario.has(kWorkload)) {
    setup.workload = recurring_shapes(static_cast<std::uint64_t>(scenario.number(kShapes)),
                                      scenario.number(kZipf), shape);
  } else if (auto built_in = built_in_workload(scenario)) {
    setup.workload = std::move(*built_in);
    restyle(setup.workload, scenario, shape);
    default_scale = setup.workload.commits_each_statement ? 1 : kPgbenchDefaultScale;
    if (setup.workload.is_bulk_load() && scenario.number(kDistinctRatio) > 0) {
      throw InputError("bulk-copy sends no queries, so it takes no distinct_ratio");
    }
  } else {
    const ExportedWorkload exported = infer_workload(scenario, context);
    setup.workload = exported.workload;
    setup.export_max = exported.max;
    setup.warnings.insert(setup.warnings.end(), exported.warnings.begin(), exported.warnings.end());
  }
  add_distinct_queries(
      setup.workload, scenario.number(kDistinctRatio),
      static_cast<std::uint64_t>(scenario.given_number(kDistinctPool).value_or(kEndlessKeys)),
      shape);
  add_nested_statements(setup.workload,
                        static_cast<std::uint32_t>(scenario.number(kNestedStatements)), shape);
  setup.data_bytes = kBytesPerScale * scenario.given_number(kScale).value_or(default_scale);
}

void choose_machine(const Scenario& scenario, const Context& context, Setup& setup) {
  Machine& machine = setup.machine = context.machines.find(scenario.text(kMachine));
  if (scenario.has(kClockReadNs)) machine.costs.clock_read_ns = scenario.number(kClockReadNs);
  const auto cores = static_cast<int>(scenario.given_number(kCores).value_or(machine.vcpus));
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
      if (!scenario.has(find_parameter(name))) scenario.set(name, value);
      if (name == "max" && is_export && !scenario.has(kExportMax))
        scenario.set("export_max", value);
    }
  }
  return scenario;
}

Setup make_setup(const Scenario& scenario, const Context& context) {
  Setup setup;
  choose_machine(scenario, context, setup);
  setup.clients =
      static_cast<int>(scenario.given_number(kClients).value_or(2 * setup.topology.vcpus));
  setup.clients_are_remote = scenario.text(kClientHost) == "remote";
  setup.rules = version_rules(scenario.text(kPgVersion));
  setup.protocol = protocol_named(scenario.text(kProtocol));
  setup.starts_empty = scenario.has(kStatements);
  setup.seed = static_cast<std::uint64_t>(scenario.number(kSeed));
  choose_workload(scenario, context, setup);
  return setup;
}

}  // namespace pgstatsim
