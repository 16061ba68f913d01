#include "models/features/stat_statements/store/mean_store.h"

#include <algorithm>
#include <cmath>

#include "models/features/stat_statements/report/figures.h"

namespace pgstatsim::pgss {

ExpectedCosts::ExpectedCosts(const Module& module, const Churn& churn)
    : module_(module), steady_(module, churn), counts_(count_steps(0)) {}

ExpectedCosts::Counts ExpectedCosts::count_steps(double own_statements_per_ns) const {
  Counts sum;
  MissShares all_misses;
  for (std::size_t index = 0; index < module_.paths.size(); ++index) {
    const Path& path = module_.paths[index];
    const QueryGroup& group = module_.setup.workload.groups[index];
    const double calls = module_.design.sample_rate * module_.setup.calls_per_statement(group);
    const auto keys = static_cast<double>(group.keys);
    const double shared =
        calls * module_.design.shared_call_share(own_statements_per_ns * calls /
                                                 (group.is_per_client ? 1 : keys));
    const double visits = path.stores() > 0 ? shared : 0;
    sum.visits += visits;
    all_misses.add(path.entry_misses, visits);
    sum.stores += shared * path.stores();
    sum.counts += shared * path.counts();
    sum.local_counts += (calls - shared) * path.counts();
    sum.plan_counts += path.counts_plan ? calls : 0;
    sum.clock_reads += calls * (path.execution_clock_reads + (path.counts_plan ? 2 : 0));
    (path.runs_cold ? sum.cold_executions : sum.warm_executions) +=
        calls * path.execution_clock_reads / 4;
    if (group.is_per_client) continue;
    const double counts_per_key = shared * path.counts() / keys;
    sum.hottest_counts = std::max(sum.hottest_counts, counts_per_key);
    sum.squared_counts += counts_per_key * shared * path.counts();
  }
  if (sum.visits > 0) sum.entry_misses.add(all_misses, 1 / sum.visits);
  if (module_.setup.rules.timestamps_entries) sum.clock_reads += steady_.miss_ratio;
  return sum;
}

ExpectedCosts::Counts ExpectedCosts::counts_under(const Load& load) const {
  return module_.design.flush_interval_ns == 0 ? counts_
                                               : count_steps(load.statements_per_ns / load.clients);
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

double ExpectedCosts::add_steps(const Load& load, Demand& demand) const {
  const Costs& costs = load.costs;
  const Counts each = counts_under(load);
  const StepCosts steps(module_, steady_, costs);
  ByCause& cpu_ns = demand.usage.cpu_ns;
  const double misses = steady_.miss_ratio;
  const double transfer_ns = load.transfer_ns * load.other_share();

  double paused = 0;
  const auto [eviction_ns, compaction_ns] = pauses(load, steps);
  cpu_ns[Cause::kEviction] += steady_.evictions_per_statement * eviction_ns;
  cpu_ns[Cause::kCompaction] += steady_.compactions_per_statement * compaction_ns;
  for (const Holds holds : {Holds{steady_.evictions_per_statement, eviction_ns},
                            Holds{steady_.compactions_per_statement, compaction_ns}}) {
    if (!module_.design.skips_when_busy) add_pauses(load, holds, demand);
    paused += load.statements_per_ns * holds.total_ns() * load.other_share();
  }
  // Nothing is inserted during a pause, which puts off the next.
  double skipped_share = paused / (1 + paused);

  // A miss takes the lock once more exclusively, and once more shared if it normalized in between.
  const double relocks = module_.has_text_file ? misses * steady_.normalized_share : 0;
  const double word_ns =
      add_lock_word(load, (each.stores + misses + relocks) / module_.design.partitions, demand);
  const double line_ns = each.entry_misses.latency_ns(costs);
  const double lookups_ns = each.stores * load.slowdown * costs.lookup_ns;
  cpu_ns[Cause::kHits] += each.local_counts * load.slowdown * (costs.lookup_ns + steps.count_ns);
  const double lookup_stalls_ns = each.visits * steps.first_lookup_stall_ns(line_ns);
  const double count_ns = load.slowdown * (steps.count_ns + costs.atomic_ns);
  const double counter_stall_ns = steps.counter_transfers * std::max(transfer_ns, line_ns);
  cpu_ns[Cause::kClocks] += load.slowdown * each.clock_reads * costs.clock_read_ns;
  cpu_ns[Cause::kHits] += lookups_ns + (each.counts * count_ns) +
                          ((each.stores + misses + relocks) * word_ns) +
                          (load.slowdown * steps.instrument_ns *
                           ((each.plan_counts / 2) + each.warm_executions +
                            (each.cold_executions * (1 + costs.cold_hook_slowdown))));
  cpu_ns[Cause::kCacheMisses] +=
      lookup_stalls_ns + (each.counts * counter_stall_ns) + (each.visits * steps.displaced_data_ns);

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

  if (each.stores == 0) return 0;
  const double hold_ns = count_ns + counter_stall_ns;
  const double brief_ns =
      ((lookups_ns + lookup_stalls_ns + (each.counts * hold_ns)) / each.stores) + (word_ns * 2 / 3);
  skipped_share += add_table_waits(
      load,
      {.brief_shared = {.per_statement = each.stores, .ns = brief_ns},
       .long_shared = {.per_statement = module_.has_text_file ? misses : 0, .ns = write_ns},
       .exclusive = {.per_statement = misses,
                     .ns = insert_ns + (word_ns * 2 / 3) +
                           ((1 - steady_.normalized_share) * count_ns)}},
      demand);
  skipped_share += add_entry_waits(load,
                                   {.hold_ns = hold_ns,
                                    .hottest_per_statement = each.hottest_counts,
                                    .sum_of_squares = each.squared_counts},
                                   demand) /
                   std::max(each.counts, 1e-300);
  return module_.design.skips_when_busy ? std::min(skipped_share, 1.0) : 0;
}

/// Returns the share of counts that would find the lock busy.
double ExpectedCosts::add_table_waits(const Load& load, const LwLockUse& use,
                                      Demand& demand) const {
  const double partitions = module_.design.partitions;
  LwLockUse each = use;
  for (Holds* holds : {&each.brief_shared, &each.long_shared, &each.exclusive}) {
    holds->per_statement /= partitions;
  }
  if (module_.design.skips_when_busy) {
    const double rate = load.statements_per_ns * load.other_share();
    const double writing = rate * (each.long_shared.total_ns() + each.exclusive.total_ns());
    return (writing / (1 + writing)) -
           (use.exclusive.per_statement * std::expm1(-rate * each.brief_shared.total_ns()));
  }
  Demand with_one = demand;
  add_lwlock_waits(load, each, with_one);
  with_one.usage.add(demand.usage, -1);
  demand.usage.add(with_one.usage, partitions);
  return 0;
}

/// Returns the counts a statement that would find their entry's spinlock held.
double ExpectedCosts::add_entry_waits(const Load& load, const SpinLockUse& use,
                                      Demand& demand) const {
  const double hottest = use.hottest_per_statement;
  if (module_.design.entry_lock == Design::EntryLock::kAtomics) {
    const double turn_ns = use.hold_ns + (kAtomicsPerCount * load.costs.atomic_ns);
    const double utilization = load.statements_per_ns * hottest * turn_ns * load.other_share();
    demand.usage.cpu_ns[Cause::kHits] += hottest * queue_wait_ns(turn_ns, utilization);
    demand.add_serial(hottest * turn_ns, Cause::kHits);
    return 0;
  }
  if (module_.design.entry_lock == Design::EntryLock::kLwLock) {
    const double word_ns = add_lock_word(load, hottest, demand);
    const Holds holds{.per_statement = hottest, .ns = use.hold_ns + (word_ns * 2 / 3)};
    demand.usage.cpu_ns[Cause::kHits] += hottest * word_ns;
    add_lwlock_waits(load, {.brief_shared = {}, .long_shared = {}, .exclusive = holds}, demand);
    demand.add_serial(holds.total_ns(), Cause::kLwLockWaits);
    return 0;
  }
  if (!module_.design.skips_when_busy) add_spinning(load, use, demand);
  // Erlang's loss formula for one server.
  const double offered = load.statements_per_ns * use.hold_ns * load.other_share();
  return use.sum_of_squares * offered / (1 + (offered * hottest));
}

void ExpectedCosts::report(const Load& load, Report& report) const {
  const auto [eviction_ns, compaction_ns] = pauses(load, StepCosts(module_, steady_, load.costs));
  Demand unused;
  add_figures(module_,
              {.statements_per_s = 1e9 * load.statements_per_ns,
               .miss_ratio = steady_.miss_ratio,
               .evictions_per_statement = steady_.evictions_per_statement,
               .compactions_per_statement = steady_.compactions_per_statement,
               .eviction_pause_ns = eviction_ns,
               .compaction_pause_ns = compaction_ns,
               .entries = steady_.entries,
               .file_peak_bytes = steady_.file_peak_bytes,
               .record_bytes = steady_.record_bytes,
               .appended_bytes_per_statement = steady_.appended_bytes_per_statement,
               .skipped_share = module_.design.skips_when_busy ? add_steps(load, unused) : 0},
              report);
}

}  // namespace pgstatsim::pgss
