#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pgstatsim {

/// What an instance type's name says of the machine.
struct CloudMachine {
  std::string_view cloud;
  std::string_view profile;  ///< The shipped family with the same processor, or the nearest one.
  int vcpus = 1;
  int threads_per_core = 2;
  std::optional<int> vcpus_per_socket = std::nullopt;  ///< Where it is not the profile's.
};

/// Reads a name as AWS, Google Cloud or Azure spell it, for their database services too. It gives
/// nothing for a series, a generation or a size that no rule covers.
std::optional<CloudMachine> cloud_machine_named(std::string_view name);

}  // namespace pgstatsim
