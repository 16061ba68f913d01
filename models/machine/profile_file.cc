#include "models/machine/profile_file.h"

// Older Boost prints a notice otherwise.
#define BOOST_BIND_GLOBAL_PLACEHOLDERS

#include <algorithm>
#include <boost/property_tree/json_parser.hpp>
#include <boost/property_tree/ptree.hpp>
#include <optional>
#include <set>
#include <sstream>

#include "base/parameter.h"
#include "base/wording.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim {
namespace {

using Tree = boost::property_tree::ptree;
using enum Parameter::Kind;

/// Lends its costs to a profile that lacks them, such as one stored before a cost was added.
constexpr std::string_view kFallbackBase = "lab-zen4";
constexpr int kDeepestNesting = 16;
constexpr double kMostVcpus = 65'536;

/// A JSON value that knows its place, for messages.
class Node {
 public:
  Node(const Tree& tree, std::string path) : tree_(&tree), path_(std::move(path)) {}

  std::optional<Node> find(const std::string& key) const {
    const auto found = tree_->find(key);
    if (found == tree_->not_found()) return std::nullopt;
    return Node(found->second, path_of(key));
  }

  Node at(const std::string& key) const {
    if (auto child = find(key)) return *child;
    throw InputError(path_of(key) + " is missing");
  }

  std::vector<std::pair<std::string, Node>> children() const {
    if (!tree_->data().empty()) throw InputError(path_ + " must be an object or a list");
    std::vector<std::pair<std::string, Node>> result;
    for (const auto& [key, child] : *tree_) {
      if (!key.empty() && tree_->count(key) > 1) throw InputError(path_of(key) + " comes twice");
      result.emplace_back(key, Node(child, key.empty() ? path_ : path_of(key)));
    }
    return result;
  }

  void allow_only(const std::vector<std::string>& keys) const {
    for (const auto& [key, child] : children()) {
      if (std::ranges::find(keys, key) != keys.end()) continue;
      throw InputError("unknown key " + quote(path_of(key)) + "; did you mean " +
                       nearest_name(key, keys) + "?");
    }
  }

  const std::string& text() const { return tree_->data(); }
  double number(double min, double max, Parameter::Kind kind = kNumber) const {
    const Parameter limits{.name = path_, .kind = kind, .min = min, .max = max, .help = {}};
    return std::get<double>(limits.parse(text()));
  }
  int count(double max = kMostVcpus) const { return static_cast<int>(number(1, max, kInteger)); }
  std::string choice(std::string_view choices) const {
    const Parameter limits{.name = path_, .kind = kChoice, .choices = choices, .help = {}};
    return std::get<std::string>(limits.parse(text()));
  }

 private:
  std::string path_of(const std::string& key) const {
    // A key may be of any length and hold line ends, and every child copies its parent's path.
    const std::string quoted = quote(key);
    const std::string shown = quoted.substr(1, quoted.size() - 2);
    return path_.empty() ? shown : path_ + "." + shown;
  }

  const Tree* tree_;
  std::string path_;
};

/// The parser recurses, so deep nesting would overflow the stack.
void check_nesting(std::string_view json) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char letter = json[i];
    if (letter == '\\') ++i;
    if (letter == '"') in_string = !in_string;
    if (in_string) continue;
    if (letter == ']' || letter == '}') --depth;
    if ((letter == '[' || letter == '{') && ++depth > kDeepestNesting) {
      throw InputError("the JSON is nested too deeply for a machine profile");
    }
  }
}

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
  machine.vcpus = hardware.at("vcpus").count();
  machine.threads_per_core = hardware.at("threads_per_core").count(8);
  machine.vcpus_per_complex = hardware.at("vcpus_per_complex").count();
  machine.vcpus_per_socket = hardware.at("vcpus_per_socket").count();
  machine.l2_bytes = hardware.at("l2_bytes").number(1024, 1e10);
  machine.l3_bytes = hardware.at("l3_bytes").number(0, 1e11);
  if (machine.threads_per_core > machine.vcpus_per_complex ||
      machine.vcpus_per_complex > machine.vcpus_per_socket) {
    throw InputError(
        "hardware must have threads_per_core <= vcpus_per_complex <= vcpus_per_socket");
  }
}

std::set<std::string> read_costs(const Node& costs, Machine& machine) {
  std::set<std::string> names;
  for (const auto& [name, cost] : costs.children()) {
    const CostDeclaration& declaration = find_cost(name);
    cost.allow_only({"value", "unit", "source"});
    if (cost.at("unit").text() != declaration.unit) {
      throw InputError("costs." + name + ".unit must be " + std::string(declaration.unit) +
                       ", not " + quote(cost.at("unit").text()));
    }
    machine.costs.*declaration.member = cost.at("value").number(0, declaration.max);
    names.insert(name);
  }
  return names;
}

void inherit_costs(const Machine& base, double cpu_time_scale, const std::set<std::string>& own,
                   Machine& machine) {
  for (const CostDeclaration& cost : cost_declarations()) {
    if (own.contains(std::string(cost.name))) continue;
    machine.costs.*cost.member = base.costs.*cost.member * (cost.is_cpu_time ? cpu_time_scale : 1);
  }
}

void read_uncertainty(const Node& node, Uncertainty& uncertainty) {
  node.allow_only({"model_error_floor", "model_error_slope", "source", "costs", "log_covariance"});
  uncertainty.model_error_floor = node.at("model_error_floor").number(0, 10);
  uncertainty.model_error_slope = node.at("model_error_slope").number(0, 10);
  const std::optional<Node> costs = node.find("costs");
  if (!costs) return;
  uncertainty.costs.clear();
  uncertainty.log_covariance.clear();
  for (const auto& [key, name] : costs->children()) {
    uncertainty.costs.push_back(&find_cost(name.text()));
  }
  const auto one_for_each_cost = [&](const Node& list) {
    auto items = list.children();
    if (items.size() == uncertainty.costs.size()) return items;
    throw InputError("uncertainty.log_covariance must have a row and a column for each cost");
  };
  for (const auto& [row_key, row] : one_for_each_cost(node.at("log_covariance"))) {
    for (const auto& [key, cell] : one_for_each_cost(row)) {
      uncertainty.log_covariance.push_back(cell.number(-100, 100));
    }
  }
}

void read_family(const Node& root, Machine& machine) {
  if (const auto sizes = root.find("sizes")) {
    for (const auto& [size, vcpus] : sizes->children()) machine.sizes[size] = vcpus.count();
  }
  if (const auto twins = root.find("twins")) {
    for (const auto& [key, twin] : twins->children()) machine.twins.push_back(twin.text());
  }
}

Machine read_machine(const Node& root,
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
  machine.measured_up_to_vcpus = measured ? measured->count() : machine.vcpus;
  read_family(root, machine);

  const auto costs = root.find("costs");
  const std::set<std::string> own = costs ? read_costs(*costs, machine) : std::set<std::string>{};
  const auto based_on = root.find("based_on");
  if (based_on || own.size() < cost_declarations().size()) {
    const Machine base = find_base(based_on ? based_on->text() : std::string(kFallbackBase));
    const auto scale = root.find("cpu_time_scale");
    inherit_costs(base, scale ? scale->at("value").number(0.01, 100) : 1, own, machine);
    machine.uncertainty = base.uncertainty;
  }
  if (const auto uncertainty = root.find("uncertainty")) {
    read_uncertainty(*uncertainty, machine.uncertainty);
  }
  return machine;
}

}  // namespace

Machine parse_machine(std::string_view json, const std::string& file_name,
                      const std::function<Machine(const std::string&)>& find_base) {
  try {
    check_nesting(json);
    Tree tree;
    std::istringstream stream{std::string(json)};
    boost::property_tree::read_json(stream, tree);
    return read_machine(Node(tree, ""), find_base);
  } catch (const boost::property_tree::json_parser_error& error) {
    throw InputError(file_name + ", line " + std::to_string(error.line()) +
                     ": this is not valid JSON (" + error.message() + ")");
  } catch (const InputError& error) {
    throw InputError(file_name + ": " + error.what());
  }
}

}  // namespace pgstatsim
