#pragma once

#include <utility>

#include "models/accounts/counts.h"
#include "models/accounts/usage.h"
#include "sim/histogram.h"

namespace pgstatsim {

/// What happened in a stretch of simulated time.
struct Tally {
  double elapsed_ns = 0;
  double statements = 0;     ///< Sent by clients; nested ones do not count.
  double drawn_work_ns = 0;  ///< Their own work as drawn, whose mean is known exactly.
  // Beyond those that were to be expected, so that their means are zero.
  double surplus_misses = 0;
  double surplus_arrivals_in_pauses = 0;
  Usage usage;
  sim::Histogram transaction_latency;
  Counts counts;

  void add(const Tally& other, double weight) {
    elapsed_ns += weight * other.elapsed_ns;
    statements += weight * other.statements;
    drawn_work_ns += weight * other.drawn_work_ns;
    surplus_misses += weight * other.surplus_misses;
    surplus_arrivals_in_pauses += weight * other.surplus_arrivals_in_pauses;
    usage.add(other.usage, weight);
    transaction_latency.add(other.transaction_latency, weight);
    counts.add(other.counts, weight);
  }

  /// Returns what it holds, and starts anew with the same accounts.
  Tally take() {
    Tally taken = std::exchange(*this, {});
    usage = taken.usage;
    usage.clear();
    return taken;
  }
};

}  // namespace pgstatsim
