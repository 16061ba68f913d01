// libFuzzer's target for machine profiles, parameter values, overrides and version strings.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>

#include "models/feature.h"
#include "models/machine_file.h"
#include "models/pgss/parameters.h"
#include "models/scenario.h"
#include "models/server_parameters.h"
#include "models/versions.h"
#include "sim/errors.h"

namespace pgstatsim {

// The real list would link the whole model in, for no kind of value that is not here already.
const std::vector<FeatureKind>& feature_kinds() {
  static constexpr std::array kParameters{&parameters::kMax, &parameters::kTrack,
                                          &parameters::kTrackPlanning, &parameters::kDesign};
  static const std::vector<FeatureKind> kKinds{{.parameters = kParameters, .make = nullptr}};
  return kKinds;
}

namespace {

constexpr std::size_t kLongestMessage = 2000;

void require(bool holds, std::string_view what) {
  if (holds) return;
  std::cerr << "broken: " << what << '\n';
  std::abort();
}

void read_profile(std::string_view json) {
  const Machine machine = parse_machine(json, "file", [](const std::string&) { return Machine{}; });
  for (const CostDeclaration& cost : cost_declarations()) {
    require(std::isfinite(machine.costs.*cost.member), cost.name);
  }
  const std::size_t fitted = machine.uncertainty.costs.size();
  require(machine.uncertainty.log_covariance.size() == fitted * fitted, "a square covariance");
}

void read_setting(std::string_view line) {
  const std::size_t equals = std::min(line.find('='), line.size());
  Scenario scenario;
  scenario.set(line.substr(0, equals), line.substr(std::min(equals + 1, line.size())));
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
  try {
    text.starts_with('{') ? read_profile(text) : read_setting(text);
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    require(message.find_first_of("\n\r") == std::string_view::npos, message);
    require(message.size() <= kLongestMessage, message);
  }
  return 0;
}
