#pragma once

#include <optional>

#include "base/scenario.h"

/// Keeps the load and the machine that are asked about apart from those that were observed.
namespace pgstatsim {

/// The server on which the scenario's figures were observed, at the load of that time.
Scenario as_observed(const Scenario& scenario);

/// Its rate, or else the throughput that was measured.
std::optional<double> stated_load_tps(const Scenario& scenario);

/// The load of a server whose view counted so many statements a second.
double counted_load_tps(const Scenario& scenario, double statements_per_s);

/// The same scenario, whose anchor now names that value unless it names one already.
Scenario tied_to(Scenario scenario, const Parameter& parameter, const std::string& value);

/// With the rate that load_factor or the anchor implies, and without load_factor. `observed_tps`
/// is the load that it multiplies if the scenario has no rate. Throws InputError.
Scenario at_asked_load(Scenario scenario, std::optional<double> observed_tps);

}  // namespace pgstatsim
