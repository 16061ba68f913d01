#pragma once

#include <optional>

#include "analysis/predict/configuration.h"

/// How long statements wait, from what was observed. Each gives a value of wait_ms for `where`, the
/// scenario in which the figures were measured.
namespace pgstatsim {

/// From the share of the sessions that wait, or else from the time of an export that the CPU share
/// at `load_tps` leaves over. None if neither was observed.
std::optional<double> wait_ms_from_shares(const Scenario& where, std::optional<double> load_tps,
                                          const Context& context);

/// For a server whose connections are all busy, though its vCPUs are not: the wait at which they
/// manage `tps`. It is 0 if they cannot even without one.
double wait_ms_from_throughput(const Scenario& where, Configuration::Side side, double work_scale,
                               double tps, const Context& context);

}  // namespace pgstatsim
