#include <benchmark/benchmark.h>

#include "models/features/stat_statements/table/entry_table.h"
#include "sim/event_queue.h"
#include "workloads/statement_source.h"
#include "workloads/synthetic.h"

namespace pgstatsim {
namespace {

constexpr int kTableMax = 5000;

/// The hold model: take the earliest event, and set another at a random distance.
void event_queue(benchmark::State& state) {
  const auto pending = static_cast<double>(state.range(0));
  sim::Random random(1, 0);
  sim::EventQueue queue;
  std::uint64_t ticket = 0;
  const auto push_after = [&](sim::Time now) {
    queue.push({now + sim::from_ns(random.exponential(1000 * pending)), ++ticket});
  };
  for (std::int64_t event = 0; event < state.range(0); ++event) push_after({});
  for ([[maybe_unused]] auto turn : state) push_after(queue.pop().time());
}

void exponential_sample(benchmark::State& state) {
  sim::Random random(1, 0);
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(random.exponential(1));
}

void zipf_sample(benchmark::State& state) {
  const Workload workload = recurring_shapes(1'000'000, 1.1, {});
  const StatementSource source(workload);
  sim::Random random(1, 0);
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(source.top_level(0, 0, random));
}

void call(pgss::EntryTable& table, std::uint64_t key) {
  pgss::EntryTable::Slot slot = table.find(key);
  if (slot == pgss::EntryTable::kAbsent) {
    if (table.is_full()) table.evict();
    slot = table.insert(key, 100);
  }
  table.count(slot);
}

void table_hit(benchmark::State& state) {
  pgss::EntryTable table(kTableMax);
  sim::Random random(1, 0);
  for ([[maybe_unused]] auto turn : state) call(table, random.below(kTableMax));
}

/// With its share of the evictions.
void table_miss(benchmark::State& state) {
  pgss::EntryTable table(kTableMax);
  std::uint64_t key = 0;
  for ([[maybe_unused]] auto turn : state) call(table, ++key);
}

void table_eviction(benchmark::State& state) {
  pgss::EntryTable table(kTableMax);
  sim::Random random(1, 0);
  for ([[maybe_unused]] auto turn : state) {
    state.PauseTiming();
    while (!table.is_full()) table.count(table.insert(random(), 100), random.exponential(5));
    state.ResumeTiming();
    table.evict();
  }
}

/// Drawing the statements included. About one in six misses.
void table_zipf(benchmark::State& state) {
  const Workload workload = recurring_shapes(100'000, 1.1, {});
  const StatementSource source(workload);
  pgss::EntryTable table(kTableMax);
  sim::Random random(1, 0);
  for ([[maybe_unused]] auto turn : state) call(table, source.top_level(0, 0, random).key);
  state.SetItemsProcessed(state.iterations());
}

BENCHMARK(event_queue)->Arg(4)->Arg(256)->Arg(16'384);
BENCHMARK(exponential_sample);
BENCHMARK(zipf_sample);
BENCHMARK(table_hit);
BENCHMARK(table_miss);
BENCHMARK(table_eviction)->Unit(benchmark::kMicrosecond);
BENCHMARK(table_zipf);

}  // namespace
}  // namespace pgstatsim
