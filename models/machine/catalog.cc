#include "models/machine/catalog.h"

#include <algorithm>

#include "base/wording.h"
#include "models/machine/cloud_names.h"
#include "models/machine/profile_file.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim {
namespace {

/// Managed services put "db." before the instance type.
std::string instance_in(const std::string& name) {
  return name.starts_with("db.") ? name.substr(3) : name;
}

std::string family_in(const std::string& name) {
  const std::string instance = instance_in(name);
  return instance.substr(0, instance.find('.'));
}

}  // namespace

MachineCatalog::MachineCatalog(const CostList& known_costs) : known_costs_(&known_costs) {
  Profiles parsed;
  for (const auto& [name, json] : shipped_machine_files()) parse_shipped(name, parsed);
  shipped_ = std::make_shared<const Profiles>(std::move(parsed));
}

const Machine& MachineCatalog::parse_shipped(const std::string& name, Profiles& parsed) const {
  const auto find_base = [&](const std::string& base) {
    // The reference machine has only the priors to fall back on.
    return base == name ? Machine{} : parse_shipped(base, parsed);
  };
  if (!parsed.contains(name)) {
    parsed[name] = parse_machine(shipped_machine_files().at(name), name, *known_costs_, find_base);
  }
  return parsed.at(name);
}

std::string MachineCatalog::family_of_twin(const std::string& twin) const {
  for (const auto& [name, profile] : *shipped_) {
    if (std::ranges::count(profile.twins, twin) > 0) return name;
  }
  return twin;
}

void MachineCatalog::refuse_unknown(const std::string& name) const {
  const std::string nearest = nearest_name(instance_in(name), shipped_names());
  throw InputError(
      "unknown machine " + quote(name) + ", and no file of that name; " +
      (is_slip_for(instance_in(name), nearest) ? "did you mean " + nearest + "? If not, " : "") +
      "save the output of lscpu on that machine and give the file, or give --cores and a name "
      "that pgstatsim machines lists");
}

void MachineCatalog::add_file(const std::string& name, std::string_view json) {
  add(name, parse_machine(json, name, *known_costs_,
                          [this](const std::string& base) { return profile(base); }));
}

Machine MachineCatalog::find(const std::string& name) const {
  const Machine* single = find_profile(name);
  if (single != nullptr && (single->sizes.empty() || single->name != name)) return *single;

  const std::string instance = instance_in(name);
  const std::size_t dot = instance.find('.');
  const Machine* family = find_profile(family_of_twin(family_in(name)));
  if (family == nullptr || dot == std::string::npos ||
      !family->sizes.contains(instance.substr(dot + 1))) {
    return find_by_rule(name);
  }
  Machine member = *family;
  member.name = instance;
  member.vcpus = family->sizes.at(instance.substr(dot + 1));
  if (family_in(name) != family->name) member.evidence = "extrapolated";
  return member;
}

Machine MachineCatalog::find_by_rule(const std::string& name) const {
  const std::optional<CloudMachine> cloud = cloud_machine_named(name);
  if (!cloud) refuse_unknown(name);
  Machine machine = *find_profile(std::string(cloud->profile));
  const auto with_own_threads = [&](int vcpus) {
    return vcpus / machine.threads_per_core * cloud->threads_per_core;
  };
  const int per_socket =
      cloud->vcpus_per_socket.value_or(with_own_threads(machine.vcpus_per_socket));
  const bool is_mesh = machine.vcpus_per_complex == machine.vcpus_per_socket;
  machine.vcpus_per_complex = is_mesh ? per_socket : with_own_threads(machine.vcpus_per_complex);
  machine.vcpus_per_socket = per_socket;
  machine.threads_per_core = cloud->threads_per_core;
  machine.vcpus = cloud->vcpus;
  machine.description = std::string(cloud->cloud) + ", with the costs of " + machine.name;
  machine.name = instance_in(name);
  machine.evidence = "extrapolated";
  return machine;
}

const Machine& MachineCatalog::profile(const std::string& name) const {
  const Machine* found = find_profile(name);
  if (found == nullptr) found = find_profile(family_of_twin(family_in(name)));
  if (found == nullptr) refuse_unknown(name);
  return *found;
}

std::vector<std::string> MachineCatalog::shipped_names() const {
  std::vector<std::string> names;
  for (const auto& [name, profile] : *shipped_) {
    if (profile.sizes.empty()) names.push_back(name);
    std::vector<std::pair<std::string, int>> sizes(profile.sizes.begin(), profile.sizes.end());
    std::ranges::sort(sizes, {}, [](const auto& size) { return size.second; });
    std::vector<std::string> families{name};
    families.insert(families.end(), profile.twins.begin(), profile.twins.end());
    for (const std::string& family : families) {
      for (const auto& size : sizes) names.push_back(family + "." + size.first);
    }
  }
  return names;
}

const Machine* MachineCatalog::find_profile(const std::string& name) const {
  for (const Profiles* profiles : {&own_, shipped_.get()}) {
    const auto found = profiles->find(name);
    if (found != profiles->end()) return &found->second;
  }
  return nullptr;
}

}  // namespace pgstatsim
