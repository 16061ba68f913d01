#pragma once

#include "analysis/predict/anchor.h"

namespace pgstatsim {

/// What was seen of a server with statistics that worked flat out.
struct Observed {
  double tps = 0;
  std::optional<double> cpu_pct = std::nullopt;
  std::optional<double> lwlock_pct = std::nullopt;
  std::optional<double> spin_delay_pct = std::nullopt;
};

/// The likeliest own work behind the observation, and the others that fit it within the model's
/// error. Where a lock caps the throughput, slow statements and a collapse give the same figure,
/// and only the shares tell them apart. Throws InputError if none fits.
Anchor read_observation(const Configuration& server, const Observed& observed);

}  // namespace pgstatsim
