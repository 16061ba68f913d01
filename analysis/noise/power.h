#pragma once

#include <cstdint>
#include <optional>

#include "analysis/noise/estimate.h"

namespace pgstatsim::noise {

/// The chance that plans are made for.
inline constexpr double kPower = 0.8;

/// The smallest change of log speed that runs like those of `estimate` would show, at that chance.
double detectable_change(const Estimate& estimate, double alpha);

/// The runs a side that give a verdict at that chance, if the true change is `change` and the noise
/// is that of `estimate`. With a `margin` of 0, the runs that show the change to differ from zero.
/// Nothing if a million would not do.
std::optional<std::int64_t> runs_needed(const Estimate& estimate, double change, double margin,
                                        double alpha);

}  // namespace pgstatsim::noise
