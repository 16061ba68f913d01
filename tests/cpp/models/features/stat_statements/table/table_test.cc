#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "models/features/stat_statements/table/churn_model.h"
#include "models/features/stat_statements/table/settled_table.h"
#include "models/features/stat_statements/table/text_file.h"
#include "workloads/statement_source.h"
#include "workloads/synthetic.h"

namespace pgstatsim::pgss {
namespace {

/// The eviction rule as plainly as it can be written: a map and a full sort.
struct PlainTable {
  struct Usage {
    double value;
    bool is_sticky;
  };

  void evict(int max) {
    std::vector<std::tuple<double, std::uint64_t, std::uint64_t>> order;
    for (auto& [key, usage] : usages) {
      usage.value *= usage.is_sticky ? 0.5 : 0.99;
      order.emplace_back(usage.value, sim::scramble(~key), key);
    }
    std::ranges::sort(order);
    median = std::get<0>(order[order.size() / 2]);
    for (int index = 0; index < std::max(10, max * 5 / 100); ++index)
      usages.erase(std::get<2>(order[index]));
  }

  void store(std::uint64_t key, bool counts, int max) {
    if (!usages.contains(key)) {
      if (std::ssize(usages) == max) evict(max);
      usages[key] = {.value = median, .is_sticky = true};
    }
    Usage& usage = usages[key];
    if (counts) usage = {.value = (usage.is_sticky ? 1 : usage.value) + 1, .is_sticky = false};
  }

  std::map<std::uint64_t, Usage> usages;
  double median = 10;
};

/// Returns whether the key was missing.
bool store(EntryTable& table, std::uint64_t key, bool counts) {
  EntryTable::Slot slot = table.find(key);
  const bool is_miss = slot == EntryTable::kAbsent;
  if (is_miss) {
    if (table.is_full()) table.evict();
    slot = table.insert(key, static_cast<std::uint32_t>(key % 50));
  }
  if (counts) table.count(slot);
  return is_miss;
}

TEST(EntryTable, HoldsWhatAFullSortWouldKeep) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    sim::Random random(seed, 0);
    const auto max = static_cast<int>(100 + random.below(400));
    const std::uint64_t keys = max + random.below(5000);
    const double counted_share = seed % 2 == 0 ? 1 : random.uniform();
    EntryTable table(max);
    PlainTable plain;
    for (int step = 0; step < 5000; ++step) {
      const std::uint64_t key = random.below(1 + random.below(keys));
      const bool counts = random.chance(counted_share);
      store(table, key, counts);
      plain.store(key, counts, max);
      ASSERT_EQ(table.size(), plain.usages.size()) << "seed " << seed;
    }
    double record_bytes = 0;
    for (const auto& [key, usage] : plain.usages) {
      ASSERT_NE(table.find(key), EntryTable::kAbsent) << "seed " << seed;
      ASSERT_EQ(table.entries()[table.find(key)].usage, usage.value);
      record_bytes += static_cast<double>((key % 50) + 1);
    }
    ASSERT_EQ(table.record_bytes(), record_bytes);
  }
}

TEST(TextFile, CompactsAtItsFloorOrAtTwiceTheLiveTexts) {
  for (const auto& [text_bytes, misses] : {std::pair{99U, 20'600}, std::pair{999U, 5000}}) {
    TextFile file(5000);
    file.compact(5000.0 * (text_bytes + 1), 5000);
    int appended = 0;
    for (; !file.needs_compaction(); ++appended) file.append(text_bytes);
    EXPECT_EQ(appended, misses);
  }
}

Traffic traffic_of(const Workload& workload, int max) {
  Traffic traffic{.max = max, .groups = {}};
  for (const QueryGroup& group : workload.groups) {
    traffic.groups.push_back({.keys = static_cast<double>(group.keys),
                              .calls_per_statement = group.calls_per_transaction});
  }
  return traffic;
}

double miss_ratio_of(const Churn& churn) {
  return std::accumulate(churn.insertions_per_statement.begin(),
                         churn.insertions_per_statement.end(), 0.0);
}

/// Over the passes that settle_table measures, since a table goes on improving very slowly.
double replayed_miss_ratio(const Workload& workload, int max) {
  constexpr int kReplays = 8;
  const StatementSource source(workload);
  sim::Random random(7, 0);
  const int measured_misses = 100 * victims_per_pass(max);
  double measured_statements = 0;
  for (int replay = 0; replay < kReplays; ++replay) {
    EntryTable table(max);
    const auto statements_for = [&](int misses) {
      double statements = 0;
      for (; misses > 0; ++statements)
        misses -= static_cast<int>(store(table, source.top_level(0, 0, random).key, true));
      return statements;
    };
    statements_for(max + (200 * victims_per_pass(max)));
    measured_statements += statements_for(measured_misses);
  }
  return kReplays * measured_misses / measured_statements;
}

TEST(SteadyState, BulkHitsAndTheFormulaAgreeWithAReplay) {
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    sim::Random random(seed, 0);
    const auto max = static_cast<int>(200 + random.below(800));
    Workload workload =
        recurring_shapes(static_cast<std::uint64_t>(max * std::exp((6 * random.uniform()) - 1)),
                         seed % 2 == 0 ? 0 : 0.5 + random.uniform(), {});
    add_distinct_queries(workload, 0.02 + (0.2 * random.uniform()),
                         seed % 4 < 2 ? kEndlessKeys : std::uint64_t{2} * max, {});
    const double replayed = replayed_miss_ratio(workload, max);
    const Traffic traffic = traffic_of(workload, max);
    EXPECT_NEAR(miss_ratio_of(settle_table(traffic, seed, {}).churn) / replayed, 1, 0.03) << seed;
    EXPECT_NEAR(miss_ratio_of(expected_churn(traffic)) / replayed, 1, 0.06) << seed;
  }
}

TEST(SteadyState, OneKeyTooManyMakesACouponCollector) {
  // After a pass 51 of 1,001 keys are out, and the table is full again when 50 have come back.
  double statements_per_pass = 0;
  for (int absent = 51; absent > 1; --absent) statements_per_pass += 1001.0 / absent;
  const Traffic traffic = traffic_of(recurring_shapes(1001, 0, {}), 1000);
  EXPECT_NEAR(miss_ratio_of(settle_table(traffic, 1, {}).churn), 50 / statements_per_pass, 1e-9);
  EXPECT_NEAR(miss_ratio_of(expected_churn(traffic)) * statements_per_pass / 50, 1, 0.15);
}

TEST(SteadyState, KeysThatFitNeverMiss) {
  const Traffic traffic = traffic_of(recurring_shapes(1000, 1.2, {}), 1000);
  const SettledTable settled = settle_table(traffic, 1, {});
  EXPECT_EQ(settled.table.size(), 1000U);
  EXPECT_EQ(miss_ratio_of(settled.churn), 0);
  EXPECT_EQ(miss_ratio_of(expected_churn(traffic)), 0);
}

}  // namespace
}  // namespace pgstatsim::pgss
