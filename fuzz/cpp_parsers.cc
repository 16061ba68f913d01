// libFuzzer's target for machine profiles, parameter values, overrides and version strings.

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <string>
#include <string_view>

#include "base/scenario.h"
#include "models/features/stat_statements/module/costs.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/machine/profile_file.h"
#include "models/postgres/parameters.h"
#include "models/postgres/versions.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim {
namespace {

constexpr std::size_t kLongestMessage = 2000;

// The real lists would link the whole model in, for no kind of value that is not here already.
const ParameterList kOfEachKind{
    &parameters::kClients,   &parameters::kDistinctRatio, &parameters::kTrackPlanning,
    &parameters::kPgVersion, &parameters::kMachine,       &parameters::kRewritten,
    &parameters::kAnchor,    &parameters::kAgainst,       &parameters::kMax};

CostList known_costs() {
  CostList costs = machine_costs();
  costs.push_back(&pgss::kLookupNs);
  return costs;
}

void require(bool holds, std::string_view what) {
  if (holds) return;
  std::cerr << "broken: " << what << '\n';
  std::abort();
}

void check_any_refusal(const std::function<void()>& read) {
  try {
    read();
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    require(message.find_first_of("\n\r") == std::string_view::npos, message);
    require(message.size() <= kLongestMessage, message);
  }
}

void read_profile(std::string_view json) {
  const CostList costs = known_costs();
  const Machine machine =
      parse_machine(json, "file", costs, [](const std::string&) { return Machine{}; });
  for (const Cost* cost : costs) require(std::isfinite(machine.costs[*cost]), cost->name);
  const std::size_t fitted = machine.uncertainty.costs.size();
  require(machine.uncertainty.log_covariance.size() == fitted * fitted, "a square covariance");
}

void read_value(std::string_view text) {
  // The same text goes to a parameter of each kind, and overrides hold the names.
  Scenario scenario(kOfEachKind);
  for (const Parameter* parameter : kOfEachKind) {
    check_any_refusal([&] { scenario.set(parameter->name, text); });
  }
  const Scenario changed =
      scenario.changed_by(parameters::kAnchor).changed_by(parameters::kAgainst);
  if (changed.has(parameters::kPgVersion)) version_rules(changed.text(parameters::kPgVersion));
}

}  // namespace
}  // namespace pgstatsim

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pgstatsim;
  const std::string text(data, data + size);
  check_any_refusal([&] { text.starts_with('{') ? read_profile(text) : read_value(text); });
  return 0;
}
