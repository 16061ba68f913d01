#include "models/machine/profile_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "base/wording.h"
#include "models/machine/json_node.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim {
namespace {

using Json = nlohmann::json;
using Node = JsonNode;

/// Lends its costs to a profile that lacks them, such as one stored before a cost was added.
constexpr std::string_view kReferenceMachine = "lab-zen4";
constexpr double kMostVcpus = 65'536;

/// Every release's calibrate has written more CPU times than this.
constexpr std::ptrdiff_t kFewestCalibratedCosts = 24;

/// Profiles of the first release charge a hand-over for each spinner, up to about this many.
constexpr std::string_view kRacingSpinners = "racing_spinners";

/// Refuses, while the parser reads, what is valid JSON and yet no profile.
class ProfileRules {
 public:
  bool operator()(int depth, Json::parse_event_t event, const Json& parsed) {
    using enum Json::parse_event_t;
    if (depth > kDeepestNesting) {
      throw InputError("the JSON is nested too deeply for a machine profile");
    }
    if (event == object_start) {
      if (++objects_ > kMostObjects)
        throw InputError("the JSON is too large for a machine profile");
      keys_of_open_objects_.emplace_back();
    }
    if (event == object_end) keys_of_open_objects_.pop_back();
    if (event == key && !keys_of_open_objects_.back().insert(parsed.get<std::string>()).second) {
      throw InputError("the key " + quote(parsed.get<std::string>()) + " comes twice");
    }
    return true;
  }

 private:
  static constexpr int kDeepestNesting = 16;
  static constexpr int kMostObjects = 10'000;

  int objects_ = 0;
  std::vector<std::set<std::string>> keys_of_open_objects_;
};

void check_format(const Node& root) {
  const std::optional<Node> format = root.find("format");
  if (!format || format->text() != "pgstatsim-machine") {
    throw InputError(R"(this is no machine profile: it lacks "format": "pgstatsim-machine")");
  }
  const int version = root.at("format_version").count(1e6);
  if (version > kMachineFormatVersion) {
    throw InputError("the profile has format version " + std::to_string(version) +
                     ", and this pgstatsim reads up to " + std::to_string(kMachineFormatVersion) +
                     "; upgrade pgstatsim");
  }
}

void read_hardware(const Node& hardware, Machine& machine) {
  hardware.allow_only({"vcpus", "threads_per_core", "vcpus_per_complex", "vcpus_per_socket",
                       "l2_bytes", "l3_bytes", "source"});
  machine.vcpus = hardware.at("vcpus").count(kMostVcpus);
  machine.threads_per_core = hardware.at("threads_per_core").count(8);
  machine.vcpus_per_complex = hardware.at("vcpus_per_complex").count(kMostVcpus);
  machine.vcpus_per_socket = hardware.at("vcpus_per_socket").count(kMostVcpus);
  machine.l2_bytes = hardware.at("l2_bytes").number(1024, 1e10);
  machine.l3_bytes = hardware.at("l3_bytes").number(0, 1e11);
  if (machine.threads_per_core > machine.vcpus_per_complex ||
      machine.vcpus_per_complex > machine.vcpus_per_socket) {
    throw InputError(
        "hardware must have threads_per_core <= vcpus_per_complex <= vcpus_per_socket, not " +
        format_number(machine.threads_per_core) + ", " + format_number(machine.vcpus_per_complex) +
        " and " + format_number(machine.vcpus_per_socket));
  }
}

/// Keeps what such a profile gave a hand-over with a spinner on each core of a large socket.
void convert_racing_spinners(const Node& entry, Costs& costs) {
  constexpr double kCores = 48;
  const double racing = entry.at("value").number(0, kLargestCost);
  costs.spinner_transfers *= racing / (racing + kCores);
}

void read_costs(const Node& node, const CostList& known_costs, Costs& costs) {
  for (const auto& [name, entry] : node.children()) {
    if (name == kRacingSpinners) continue;
    const Cost& cost = find_cost(known_costs, name);
    entry.allow_only({"value", "unit", "source"});
    if (entry.at("unit").text() != cost.unit) {
      throw InputError("costs." + name + ".unit must be " + std::string(cost.unit) + ", not " +
                       quote(entry.at("unit").text()));
    }
    costs[cost] = entry.at("value").number(0, cost.max);
  }
  const auto racing = node.find(std::string(kRacingSpinners));
  if (racing && node.find("spinner_transfers")) convert_racing_spinners(*racing, costs);
}

/// How much slower than its base a calibration has found a machine, by the median of its CPU times.
/// Costs that were declared after it ran take that factor. It is 1 unless it has many of them.
double calibrated_scale(const Node& node, const CostList& known_costs, const Costs& base) {
  Costs given = base;
  read_costs(node, known_costs, given);
  std::vector<double> ratios;
  for (const Cost* cost : known_costs) {
    if (cost->is_cpu_time && base[*cost] > 0 && node.find(std::string(cost->name))) {
      ratios.push_back(given[*cost] / base[*cost]);
    }
  }
  const std::ptrdiff_t known = std::ranges::count(known_costs, true, &Cost::is_cpu_time);
  if (std::ssize(ratios) <= std::min(known / 2, kFewestCalibratedCosts)) return 1;
  std::ranges::sort(ratios);
  return ratios[ratios.size() / 2];
}

void read_uncertainty(const Node& node, const CostList& known_costs, Uncertainty& uncertainty) {
  node.allow_only({"model_error_floor", "model_error_slope", "source", "costs", "log_covariance"});
  uncertainty.model_error_floor = node.at("model_error_floor").number(0, 10);
  uncertainty.model_error_slope = node.at("model_error_slope").number(0, 10);
  const std::optional<Node> costs = node.find("costs");
  if (!costs) return;
  uncertainty.costs.clear();
  uncertainty.log_covariance.clear();
  for (const auto& [key, name] : costs->children()) {
    // Both are now factors of the one cost.
    const std::string own = name.text();
    uncertainty.costs.push_back(
        &find_cost(known_costs, own == kRacingSpinners ? "spinner_transfers" : own));
  }
  const auto one_for_each_cost = [&](const Node& list) {
    auto items = list.children();
    if (items.size() == uncertainty.costs.size()) return items;
    throw InputError("uncertainty.log_covariance has a list of " + std::to_string(items.size()) +
                     " for " + std::to_string(uncertainty.costs.size()) +
                     " costs, and must have a row and a column for each cost");
  };
  for (const auto& [row_key, row] : one_for_each_cost(node.at("log_covariance"))) {
    for (const auto& [key, cell] : one_for_each_cost(row)) {
      uncertainty.log_covariance.push_back(cell.number(-100, 100));
    }
  }
}

void read_family(const Node& root, Machine& machine) {
  if (const auto sizes = root.find("sizes")) {
    for (const auto& [size, vcpus] : sizes->children())
      machine.sizes[size] = vcpus.count(kMostVcpus);
  }
  if (const auto twins = root.find("twins")) {
    for (const auto& [key, twin] : twins->children()) machine.twins.push_back(twin.text());
  }
}

Machine read_machine(const Node& root, const CostList& known_costs,
                     const std::function<Machine(const std::string&)>& find_base) {
  check_format(root);
  root.allow_only({"format", "format_version", "name", "description", "evidence", "based_on",
                   "cpu_time_scale", "measured_up_to_vcpus", "hardware", "sizes", "twins", "costs",
                   "uncertainty"});
  Machine machine;
  machine.name = root.at("name").text();
  if (const auto description = root.find("description")) machine.description = description->text();
  machine.evidence = root.at("evidence").choice("calibrated|published|extrapolated");
  read_hardware(root.at("hardware"), machine);
  const auto measured = root.find("measured_up_to_vcpus");
  machine.measured_up_to_vcpus = measured ? measured->count(kMostVcpus) : machine.vcpus;
  read_family(root, machine);

  const auto based_on = root.find("based_on");
  const Machine base = find_base(based_on ? based_on->text() : std::string(kReferenceMachine));
  const auto costs = root.find("costs");
  double cpu_time_scale = 1;
  if (const auto scale = root.find("cpu_time_scale")) {
    cpu_time_scale = scale->at("value").number(0.01, 100);
  } else if (costs && based_on && machine.evidence == "calibrated") {
    cpu_time_scale = calibrated_scale(*costs, known_costs, base.costs);
  }
  for (const Cost* cost : known_costs) {
    machine.costs[*cost] = base.costs[*cost] * (cost->is_cpu_time ? cpu_time_scale : 1);
  }
  if (costs) read_costs(*costs, known_costs, machine.costs);
  machine.uncertainty = base.uncertainty;
  if (const auto uncertainty = root.find("uncertainty")) {
    read_uncertainty(*uncertainty, known_costs, machine.uncertainty);
  }
  return machine;
}

}  // namespace

Machine parse_machine(std::string_view json, const std::string& file_name,
                      const CostList& known_costs,
                      const std::function<Machine(const std::string&)>& find_base) {
  try {
    const Json document = Json::parse(json, ProfileRules());
    return read_machine(Node(document, ""), known_costs, find_base);
  } catch (const Json::parse_error& error) {
    const std::string_view before = json.substr(0, error.byte - 1);
    throw InputError(file_name + ", line " + std::to_string(std::ranges::count(before, '\n') + 1) +
                     ": this is not valid JSON, " +
                     (before.size() == json.size() ? "since it ends too soon"
                                                   : "at " + quote(json.substr(before.size()))));
  } catch (const Json::out_of_range&) {
    throw InputError(file_name + ": one of its numbers is too large");
  } catch (const InputError& error) {
    throw InputError(file_name + ": " + error.what());
  }
}

}  // namespace pgstatsim
