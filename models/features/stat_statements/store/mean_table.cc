#include "models/features/stat_statements/store/mean_table.h"

#include <algorithm>
#include <iterator>

#include "models/features/stat_statements/module/accounts.h"

namespace pgstatsim::pgss {

MeanCalls::MeanCalls(const Module& module, double own_statements_per_ns) {
  MissShares all_misses;
  for (std::size_t index = 0; index < module.paths.size(); ++index) {
    const Path& path = module.paths[index];
    const QueryGroup& group = module.setup.workload.groups[index];
    const double calls = module.traffic.groups[index].calls_per_statement;
    const double shared = calls * module.shared_call_share(index, own_statements_per_ns);
    first_stores += shared;
    all_misses.add(path.entry_misses, shared);
    stores += shared * path.stores();
    counts += shared * path.counts();
    local_counts += (calls - shared) * path.counts();
    if (group.is_per_client) continue;
    const double counts_per_key = shared * path.counts() / static_cast<double>(group.keys);
    hottest_counts = std::max(hottest_counts, counts_per_key);
    squared_counts += counts_per_key * shared * path.counts();
  }
  if (first_stores > 0) entry_misses.add(all_misses, 1 / first_stores);
}

step::Hold MeanTable::lock(LockMode mode, step::Hold::Length length) const {
  return {.resource = &kTableLock,
          .mode = mode,
          .length = length,
          .spread = Spread::evenly_over(module->design.partitions)};
}

Steps MeanTable::unlocked_work() const {
  return steps_of(spend(causes::kCacheMisses, costs.displaced_data, calls.first_stores),
                  spend(kInsertions,
                        costs.normalizing(steady->normalized_share, steady->normalized_bytes,
                                          steady->normalized_constants),
                        steady->miss_ratio));
}

Steps MeanTable::look_up_and_count(std::optional<step::GivingUp> giving_up) const {
  const double line_ns = calls.entry_misses.latency_ns(costs.costs());
  Steps steps = steps_of(
      spend(kHits, costs.lookup),
      spend(causes::kCacheMisses, costs.first_lookup(line_ns), calls.first_stores / calls.stores));
  const double hits = calls.counts - (steady->miss_ratio * (1 - steady->normalized_share));
  if (hits <= 0) return steps;
  const Spread spread{.busiest = std::min(1.0, calls.hottest_counts / hits),
                      .collision = std::min(1.0, calls.squared_counts / (hits * hits))};
  steps.push_back(
      repeat(hits / calls.stores,
             guard->on_average(costs.costs(), costs.counting(line_ns), spread, giving_up)));
  return steps;
}

Steps MeanTable::write_text(double text_bytes) const {
  return steps_of(spend(kTextWrites, costs.opening),
                  take_turn(kTextFile, costs.writing(text_bytes)));
}

Steps MeanTable::make_entry() const {
  // A new entry's lines are its maker's, and nobody else can be at it yet.
  const double first_count_ns = costs.counting(0).compute_ns + costs.costs().atomic_ns;
  return steps_of(spend(kInsertions, costs.insertion), spend(causes::kClocks, costs.timestamp),
                  compute(kHits, (1 - steady->normalized_share) * first_count_ns));
}

Steps MeanTable::passes() const {
  step::Hold pause = lock(LockMode::kExclusive, step::Hold::Length::kPause);
  pause.is_held_already = true;
  Steps steps;
  const auto add = [&](double per_statement, const Cause& cause, const Work& work) {
    steps.push_back(repeat(per_statement, steps_of(Step{pause, steps_of(spend(cause, work))})));
  };
  if (steady->evictions_per_statement > 0) {
    add(steady->evictions_per_statement, kEviction, costs.eviction(steady->repeated_share));
  }
  if (steady->compactions_per_statement > 0) {
    add(steady->compactions_per_statement, kCompaction,
        costs.compaction(steady->file_peak_bytes, steady->live_bytes));
  }
  return steps;
}

void extend(Steps& steps, Steps more) { std::ranges::move(more, std::back_inserter(steps)); }

}  // namespace pgstatsim::pgss
