#pragma once

#include <vector>

#include "analysis/inference/survival.h"

namespace pgstatsim::inference {

/// How a family's calls divide among the rates of a Survival.
struct Mixture {
  std::vector<double> calls;
  double endless_calls_low = 0;  ///< The 90% range of the last of `calls`.
  double endless_calls_high = 0;
};

/// The insertions behind `rows`, a count for each bin. Every mixture that explains the rows gives
/// nearly the same.
double implied_insertions(const Survival& survival, const std::vector<double>& rows);

/// Whether any mixture of rates would leave such rows.
bool could_recur(const Survival& survival, const std::vector<double>& rows);

/// The rows cannot tell very rare queries from endless ones. So this averages over power laws that
/// end at any rate, with or without an endless part, each by how well it explains the rows. It
/// then corrects the average where the rows contradict it. `is_one_statement` says that the rows
/// differ only in a name or a value.
Mixture likely_mixture(const Survival& survival, const std::vector<double>& rows,
                       bool is_one_statement);

}  // namespace pgstatsim::inference
