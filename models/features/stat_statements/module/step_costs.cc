#include "models/features/stat_statements/module/step_costs.h"

#include <algorithm>
#include <cmath>

#include "models/features/stat_statements/module/costs.h"
#include "models/features/stat_statements/table/entry_table.h"
#include "models/resources/shared_file.h"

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
double cold_factor(double miss_ratio, const Costs& costs) {
  return 1 + (costs[kColdMissSlowdown] *
              std::pow(1 - std::min(miss_ratio, 1.0), costs[kWarmStatements]));
}

}  // namespace

StepCosts::StepCosts(const Module& module, const SteadyState& steady, const Costs& costs)
    : costs_(&costs),
      max_(module.max),
      entries_(steady.miss_ratio > 0 || steady.plans_per_statement == 0 ? max_ : steady.entries),
      cold_(cold_factor(steady.miss_ratio, costs)),
      writes_per_text_(module.setup.rules.writes_per_text),
      scan_miss_ns_(steady.scan_misses.latency_ns(costs)),
      page_walk_ns_(costs[kPageWalkNs] *
                    (1 - (static_cast<double>(module.setup.busy_vcpus()) / module.setup.clients))),
      count_ns_(costs[kCountNs] * counter_scale(module.setup.rules)),
      counter_transfers_(costs[kCounterTransfers] * counter_scale(module.setup.rules)),
      normalize_ns_(costs[kNormalizeNs]),
      normalize_ns_per_byte_(costs[kNormalizeNsPerByte]),
      normalize_ns_per_constant_(costs[kNormalizeNsPerConstant]) {
  displaced_data.stall_ns =
      std::max(0.0, costs.data_lines * module.displaced_data.latency_ns(costs));
  lookup.compute_ns = costs[kLookupNs];
  insertion = {.compute_ns = cold_ * costs[kInsertNs], .transfers = costs[kInsertTransfers]};
  timestamp.compute_ns = module.setup.rules.timestamps_entries ? costs.clock_read_ns : 0;
  opening = shared_file::opening(costs, cold_);
}

Work StepCosts::writing(double text_bytes) const {
  return shared_file::writing(costs(), text_bytes, writes_per_text_, cold_);
}

Work StepCosts::eviction(double repeated_share) const {
  return pass_over_entries(eviction_ns(max_, repeated_share, costs()));
}

Work StepCosts::eviction_beside_hits(double repeated_share) const {
  constexpr double kItemLines = 1;    // The hashtable holds only a pointer to the entry.
  constexpr double kAllocations = 2;  // Freeing the item or the entry costs as an insertion does.
  const double victims = victims_per_pass(static_cast<int>(max_));
  Work pass = eviction(repeated_share);
  pass.compute_ns +=
      (entries_ * 2 * costs().atomic_ns) + (victims * kAllocations * costs()[kInsertNs]);
  pass.transfers += (entries_ * (kItemLines + costs().lock_acquire_transfers)) +
                    (victims * kAllocations * insertion.transfers);
  return pass;
}

Work StepCosts::compaction(double extent_bytes, double live_bytes) const {
  return pass_over_entries(costs()[kCompactionNs] + (entries_ * costs()[kCompactionEntryNs]) +
                           ((extent_bytes + live_bytes) * costs()[kCompactionNsPerByte]));
}

Work StepCosts::pass_over_entries(double work_ns) const {
  return {.stall_ns = work_ns,
          .transfers = entries_ * costs()[kEvictionTransfers],
          .line_latency_ns = scan_miss_ns_};
}

double eviction_ns(double max, double repeated_share, const Costs& costs) {
  const double comparisons = std::lerp(std::log2(kCohorts), std::log2(max), repeated_share);
  return max * (costs[kEvictionScanNs] + (comparisons * costs[kEvictionCompareNs]));
}

double timing_hooks_ns(const VersionRules& rules, const Costs& costs) {
  return costs[kInstrumentNs] * counter_scale(rules) / kTimingsPerExecution;
}

}  // namespace pgstatsim::pgss
