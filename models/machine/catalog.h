#pragma once

#include <map>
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
  /// Reads a profile's JSON, to be found under `name`. It hides a shipped profile of that name.
  void add_file(const std::string& name, std::string_view json);
  void add(const std::string& name, Machine machine) { own_[name] = std::move(machine); }

  /// A machine, or a member of a family such as c7i.4xlarge. Throws InputError.
  Machine find(const std::string& name) const;

  /// A machine or a whole family. Throws InputError.
  const Machine& profile(const std::string& name) const;

  /// Every shipped machine that `find` knows, a family's members by rising size.
  static std::vector<std::string> shipped_names();

 private:
  const Machine* find_profile(const std::string& name) const;

  std::map<std::string, Machine> own_;
};

}  // namespace pgstatsim
