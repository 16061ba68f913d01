#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "models/machine/machine.h"

namespace pgstatsim {

inline constexpr int kMachineFormatVersion = 1;

/// Reads a machine profile from JSON. `find_base` supplies the profile that `based_on` names.
/// Throws InputError, whose message starts with `file_name`.
Machine parse_machine(std::string_view json, const std::string& file_name,
                      const CostList& known_costs,
                      const std::function<Machine(const std::string&)>& find_base);

}  // namespace pgstatsim
