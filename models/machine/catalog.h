#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/machine/machine.h"

namespace pgstatsim {

/// The files of models/machine/profiles by their stems, as the build compiles them in.
const std::map<std::string, std::string_view>& shipped_machine_files();

/// The shipped profiles, and those of the user's own.
class MachineCatalog {
 public:
  /// Reads the shipped profiles, which its copies share. `known_costs` must outlive them all.
  explicit MachineCatalog(const CostList& known_costs);

  /// Reads a profile's JSON, to be found under `name`. It hides a shipped profile of that name.
  void add_file(const std::string& name, std::string_view json);
  void add(const std::string& name, Machine machine) { own_[name] = std::move(machine); }

  /// A machine, a member of a family such as c7i.4xlarge, or a cloud's name for one. Throws
  /// InputError.
  Machine find(const std::string& name) const;

  /// A machine or a whole family. Throws InputError.
  const Machine& profile(const std::string& name) const;

  /// Every shipped machine that `find` knows, a family's members by rising size.
  std::vector<std::string> shipped_names() const;

 private:
  using Profiles = std::map<std::string, Machine>;

  const Machine& parse_shipped(const std::string& name, Profiles& parsed) const;
  const Machine* find_profile(const std::string& name) const;
  Machine find_by_rule(const std::string& name) const;
  std::string family_of_twin(const std::string& twin) const;
  [[noreturn]] void refuse_unknown(const std::string& name) const;

  const CostList* known_costs_;
  std::shared_ptr<const Profiles> shipped_;
  Profiles own_;
};

}  // namespace pgstatsim
