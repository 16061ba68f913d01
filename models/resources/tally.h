#pragma once

#include <map>
#include <string_view>

#include "models/resources/usage.h"
#include "sim/histogram.h"

namespace pgstatsim {

/// What happened in a stretch of simulated time.
struct Tally {
  double elapsed_ns = 0;
  double statements = 0;     ///< Sent by clients; nested ones do not count.
  double drawn_work_ns = 0;  ///< Their own work as drawn, whose mean is known exactly.
  Usage usage;
  sim::Histogram transaction_latency;
  std::map<std::string_view, double> counts;  ///< The features' rarer events, by name.

  double count(std::string_view name) const {
    const auto found = counts.find(name);
    return found == counts.end() ? 0 : found->second;
  }

  void add(const Tally& other, double weight) {
    elapsed_ns += weight * other.elapsed_ns;
    statements += weight * other.statements;
    drawn_work_ns += weight * other.drawn_work_ns;
    usage.add(other.usage, weight);
    transaction_latency.add(other.transaction_latency, weight);
    for (const auto& [name, amount] : other.counts) counts[name] += weight * amount;
  }
};

}  // namespace pgstatsim
