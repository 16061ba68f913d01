#include "models/features/stat_statements/module/step_costs.h"

#include <algorithm>
#include <cmath>

namespace pgstatsim::pgss {
namespace {

/// Costs are stated for version 18's counters, and the work on counters grows with their size.
constexpr double kReferenceCounterBytes = 368;

/// One-off entries tie with those of the same pass, and stay for about this many passes.
constexpr double kCohorts = 20;

double counter_scale(const VersionRules& rules) {
  return rules.counter_bytes / kReferenceCounterBytes;
}

/// A miss runs on cold caches unless one of the last few statements missed too.
double cold_slowdown(double miss_ratio, const Costs& costs) {
  return 1 + (costs.cold_miss_slowdown *
              std::pow(1 - std::min(miss_ratio, 1.0), costs.warm_statements));
}

}  // namespace

StepCosts::StepCosts(const Module& module, const SteadyState& steady, const Costs& costs)
    : instrument_ns(costs.instrument_ns * counter_scale(module.setup.rules)),
      count_ns(costs.count_ns * counter_scale(module.setup.rules)),
      counter_transfers(costs.counter_transfers * counter_scale(module.setup.rules)),
      displaced_data_ns(std::max(0.0, costs.data_lines * module.displaced_data.latency_ns(costs))),
      page_walk_ns(costs.page_walk_ns *
                   (1 - (static_cast<double>(module.setup.busy_vcpus()) / module.setup.clients))),
      insert_ns(cold_slowdown(steady.miss_ratio, costs) * costs.insert_ns),
      open_ns(cold_slowdown(steady.miss_ratio, costs) * costs.file_open_ns),
      costs_(costs),
      max_(module.max),
      entries_(steady.miss_ratio > 0 || steady.plans_per_statement == 0 ? max_ : steady.entries),
      cold_(cold_slowdown(steady.miss_ratio, costs)),
      write_calls_ns_(cold_ * module.setup.rules.writes_per_text * costs.file_write_ns),
      scan_miss_ns_(steady.scan_misses.latency_ns(costs)) {}

double StepCosts::eviction_ns(double repeated_share) const {
  const double comparisons = std::lerp(std::log2(kCohorts), std::log2(max_), repeated_share);
  return max_ * (costs_.eviction_scan_ns + (comparisons * costs_.eviction_compare_ns));
}

double StepCosts::scan_stall_ns(double transfer_ns) const {
  return entries_ * costs_.eviction_transfers * std::max(transfer_ns, scan_miss_ns_);
}

double StepCosts::compaction_ns(double extent_bytes, double live_bytes) const {
  return costs_.compaction_ns + (entries_ * costs_.compaction_entry_ns) +
         ((extent_bytes + live_bytes) * costs_.compaction_ns_per_byte);
}

}  // namespace pgstatsim::pgss
