#include "models/pgss/expected_costs.h"

#include <algorithm>

#include "models/analytic/lock_waits.h"
#include "models/pgss/figures.h"

namespace pgstatsim::pgss {

ExpectedCosts::ExpectedCosts(const Module& module, const Churn& churn)
    : module_(module), steady_(module, churn) {
  MissShares all_misses;
  for (std::size_t index = 0; index < module.paths.size(); ++index) {
    const Path& path = module.paths[index];
    const QueryGroup& group = module.setup.workload.groups[index];
    const double calls = module.setup.calls_per_statement(group);
    const double counts_per_key = calls * path.counts() / static_cast<double>(group.keys);
    const double visits = module.traffic.groups[index].calls_per_statement;
    visits_ += visits;
    all_misses.add(path.entry_misses, visits);
    stores_ += calls * path.stores();
    counts_ += calls * path.counts();
    plan_counts_ += path.counts_plan ? calls : 0;
    clock_reads_ += calls * (path.execution_clock_reads + (path.counts_plan ? 2 : 0));
    (path.runs_cold ? cold_executions_ : warm_executions_) +=
        calls * path.execution_clock_reads / 4;
    if (group.is_per_client) continue;
    hottest_counts_ = std::max(hottest_counts_, counts_per_key);
    squared_counts_ += counts_per_key * calls * path.counts();
  }
  if (visits_ > 0) entry_misses_.add(all_misses, 1 / visits_);
  if (module.setup.rules.timestamps_entries) clock_reads_ += steady_.miss_ratio;
}

ExpectedCosts::Pauses ExpectedCosts::pauses(const Load& load, const StepCosts& steps) const {
  const double stall_ns = steps.scan_stall_ns(load.transfer_ns * load.other_share());
  Pauses result;
  if (steady_.evictions_per_statement > 0)
    result.eviction_ns = steps.eviction_ns(steady_.repeated_share) + stall_ns;
  if (steady_.compactions_per_statement > 0) {
    result.compaction_ns =
        steps.compaction_ns(steady_.file_peak_bytes, steady_.live_bytes) + stall_ns;
  }
  return result;
}

void ExpectedCosts::add_demand(const Load& load, Demand& demand) const {
  const Costs& costs = load.costs;
  const StepCosts steps(module_, steady_, costs);
  ByCause& cpu_ns = demand.usage.cpu_ns;
  const double misses = steady_.miss_ratio;
  const double transfer_ns = load.transfer_ns * load.other_share();

  const auto [eviction_ns, compaction_ns] = pauses(load, steps);
  cpu_ns[Cause::kEviction] += steady_.evictions_per_statement * eviction_ns;
  cpu_ns[Cause::kCompaction] += steady_.compactions_per_statement * compaction_ns;
  add_pauses(load, {.per_statement = steady_.evictions_per_statement, .ns = eviction_ns}, demand);
  add_pauses(load, {.per_statement = steady_.compactions_per_statement, .ns = compaction_ns},
             demand);

  // A miss takes the lock once more exclusively, and once more shared if it normalized in between.
  const double relocks = module_.has_text_file ? misses * steady_.normalized_share : 0;
  const double word_ns = add_lock_word(load, stores_ + misses + relocks, demand);
  const double line_ns = entry_misses_.latency_ns(costs);
  const double lookups_ns = stores_ * load.slowdown * costs.lookup_ns;
  const double lookup_stalls_ns = visits_ * steps.first_lookup_stall_ns(line_ns);
  const double count_ns = load.slowdown * (steps.count_ns + costs.atomic_ns);
  const double counter_stall_ns = steps.counter_transfers * std::max(transfer_ns, line_ns);
  cpu_ns[Cause::kClocks] += load.slowdown * clock_reads_ * costs.clock_read_ns;
  cpu_ns[Cause::kHits] += lookups_ns + (counts_ * count_ns) +
                          ((stores_ + misses + relocks) * word_ns) +
                          (load.slowdown * steps.instrument_ns *
                           ((plan_counts_ / 2) + warm_executions_ +
                            (cold_executions_ * (1 + costs.cold_hook_slowdown))));
  cpu_ns[Cause::kCacheMisses] +=
      lookup_stalls_ns + (counts_ * counter_stall_ns) + (visits_ * steps.displaced_data_ns);

  const double insert_ns =
      (load.slowdown * steps.insert_ns) + (costs.insert_transfers * transfer_ns);
  cpu_ns[Cause::kInsertions] +=
      misses * (insert_ns + (load.slowdown * steps.normalize_ns(steady_.normalized_share,
                                                                steady_.normalized_bytes)));
  double write_ns = 0;
  if (module_.has_text_file) {
    const double turn_ns = (load.slowdown * steps.write_ns(steady_.inserted_bytes)) +
                           (steps.write_transfers(steady_.inserted_bytes) * transfer_ns);
    const double unpaused_rate =
        load.statements_per_ns * stretch(load.statements_per_ns * demand.paused_ns);
    write_ns = (load.slowdown * steps.open_ns) + (costs.file_open_transfers * transfer_ns) +
               turn_ns +
               queue_wait_ns(turn_ns, unpaused_rate * misses * turn_ns * load.other_share());
    cpu_ns[Cause::kTextWrites] += misses * write_ns;
    demand.add_serial((misses * (turn_ns + insert_ns)) + demand.paused_ns, Cause::kTextWrites);
  }

  if (stores_ == 0) return;
  const double hold_ns = count_ns + counter_stall_ns;
  const double brief_ns =
      ((lookups_ns + lookup_stalls_ns + (counts_ * hold_ns)) / stores_) + (word_ns * 2 / 3);
  add_lwlock_waits(
      load,
      {.brief_shared = {.per_statement = stores_, .ns = brief_ns},
       .long_shared = {.per_statement = module_.has_text_file ? misses : 0, .ns = write_ns},
       .exclusive = {.per_statement = misses,
                     .ns = insert_ns + (word_ns * 2 / 3) +
                           ((1 - steady_.normalized_share) * count_ns)}},
      demand);
  add_spinning(load,
               {.hold_ns = hold_ns,
                .hottest_per_statement = hottest_counts_,
                .sum_of_squares = squared_counts_},
               demand);
}

void ExpectedCosts::report(const Load& load, Report& report) const {
  const auto [eviction_ns, compaction_ns] = pauses(load, StepCosts(module_, steady_, load.costs));
  add_figures(module_,
              {.statements_per_s = 1e9 * load.statements_per_ns,
               .miss_ratio = steady_.miss_ratio,
               .evictions_per_statement = steady_.evictions_per_statement,
               .compactions_per_statement = steady_.compactions_per_statement,
               .eviction_pause_ns = eviction_ns,
               .compaction_pause_ns = compaction_ns,
               .entries = steady_.entries,
               .file_peak_bytes = steady_.file_peak_bytes},
              report);
}

}  // namespace pgstatsim::pgss
