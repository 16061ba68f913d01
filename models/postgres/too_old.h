#pragma once

#include <string>

#include "base/scenario.h"
#include "models/postgres/parameters.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim {

/// Refuses `what`, since the scenario's version is older than `first_version`.
[[noreturn]] inline void refuse_too_old(const Scenario& scenario, const std::string& what,
                                        const std::string& first_version) {
  using parameters::kPgVersion;
  const std::string origin = scenario.name_of(kPgVersion);
  throw InputError(what +
                   (origin == kPgVersion.name
                        ? " needs pg_version " + first_version + " or later, not "
                        : " needs version " + first_version + " or later, and " + origin + " is ") +
                   scenario.text(kPgVersion));
}

}  // namespace pgstatsim
