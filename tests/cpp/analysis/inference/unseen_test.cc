#include "analysis/inference/unseen.h"

#include <gmock/gmock.h>

#include <numeric>

#include "models/features/stat_statements/table/churn_model.h"
#include "models/features/stat_statements/table/settled_table.h"
#include "workloads/statement_source.h"
#include "workloads/synthetic.h"

namespace pgstatsim {
namespace {

constexpr int kExportMax = 2000;

struct Mix {
  const char* name;
  std::uint64_t shapes;
  double zipf;
  double distinct_ratio;
  std::uint64_t pool;
  int passes;
};

Workload workload_of(const Mix& mix) {
  Workload workload = recurring_shapes(mix.shapes, mix.zipf, {});
  add_distinct_queries(workload, mix.distinct_ratio, mix.pool, {});
  return workload;
}

/// Sends the workload to the real table, statement by statement, and reads its rows.
ViewExport export_after(const Workload& workload, int passes) {
  const StatementSource source(workload);
  sim::Random random(7, 0);
  pgss::EntryTable table(kExportMax);
  std::vector<double> calls(kExportMax);
  // It ends halfway to the next pass.
  while (passes > 0 || table.size() < kExportMax - (pgss::victims_per_pass(kExportMax) / 2)) {
    const std::uint64_t key = source.top_level(0, 0, random).key;
    pgss::EntryTable::Slot slot = table.find(key);
    if (slot == pgss::EntryTable::kAbsent) {
      if (table.is_full()) {
        table.evict();
        --passes;
      }
      slot = table.insert(key, 1);
      calls[slot] = 0;
    }
    table.count(slot);
    ++calls[slot];
  }
  ViewExport rows;
  for (std::size_t slot = 0; slot < calls.size(); ++slot) {
    if (table.entries()[slot].is_live) rows.push_back({.calls = calls[slot]});
  }
  return rows;
}

pgss::Traffic traffic_at(const Workload& workload, int max) {
  pgss::Traffic traffic{.max = max, .groups = {}};
  for (const QueryGroup& group : workload.groups) {
    traffic.groups.push_back({.keys = static_cast<double>(group.keys),
                              .calls_per_statement = group.calls_per_transaction});
  }
  return traffic;
}

double settled_miss_ratio(const Workload& workload, int max) {
  const pgss::Churn churn = pgss::settle_table(traffic_at(workload, max), 1, {}).churn;
  return std::reduce(churn.insertions_per_statement.begin(), churn.insertions_per_statement.end());
}

class InferredWorkload : public testing::TestWithParam<Mix> {};

TEST_P(InferredWorkload, MissesAsTheTrueOneAtOtherSizes) {
  const Workload truth = workload_of(GetParam());
  const ViewExport rows = export_after(truth, GetParam().passes);
  const double deallocs = GetParam().passes;
  const inference::Completed completed =
      inference::has_rare_entries(rows, kExportMax)
          ? inference::from_rare_entries(rows, {.deallocs = deallocs}, kExportMax)
          : inference::by_continuing_ranks(rows, deallocs, kExportMax);
  const Workload inferred = workload_from_export(completed.entries, 1);
  const double at_export = settled_miss_ratio(truth, kExportMax);
  for (const int max : {kExportMax / 5, kExportMax, 4 * kExportMax}) {
    const double expected = settled_miss_ratio(truth, max);
    // Where a larger table ends nearly all misses, those of the export are the yardstick.
    // The export counts the misses of a filling table too, which a steady one lacks.
    const double tolerance =
        (GetParam().passes < 100 ? 0.15 : 0.12) * std::max(expected, at_export);
    EXPECT_NEAR(settled_miss_ratio(inferred, max), expected, tolerance) << "at max " << max;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Mixes, InferredWorkload,
    testing::Values(Mix{"long_tail", 1'000'000, 1.1, 0, kEndlessKeys, 300},
                    Mix{"tail_and_one_offs", 40'000, 1.1, 0.06, kEndlessKeys, 350},
                    Mix{"short_tail_and_one_offs", 8'000, 1, 0.06, kEndlessKeys, 350},
                    Mix{"short_tail", 8'000, 1, 0, kEndlessKeys, 300},
                    Mix{"flat_tail", 50'000, 0.7, 0, kEndlessKeys, 300},
                    Mix{"steep_tail", 200'000, 1.4, 0.005, kEndlessKeys, 200},
                    Mix{"hot_set_and_one_offs", 600, 0, 0.05, kEndlessKeys, 300},
                    Mix{"hot_set_and_pool", 300, 0, 0.3, 12'000, 300},
                    Mix{"pool", 20'000, 0, 0, kEndlessKeys, 400},
                    Mix{"pool_and_one_offs", 5'000, 0, 0.2, kEndlessKeys, 300},
                    Mix{"table_a_little_too_small", 2'500, 0, 0, kEndlessKeys, 300},
                    Mix{"tail_a_little_too_long", 3'000, 1, 0, kEndlessKeys, 300},
                    Mix{"short_window", 40'000, 1.1, 0.06, kEndlessKeys, 30},
                    Mix{"long_window", 40'000, 1.1, 0.06, kEndlessKeys, 6000}),
    [](const testing::TestParamInfo<Mix>& mix) { return mix.param.name; });

TEST(OneOffLife, IsWhatLittlesLawGivesForTheRealTable) {
  for (const Mix& mix :
       {Mix{"", 500, 0, 0.1, kEndlessKeys, 0}, Mix{"", 100'000, 1, 0.1, kEndlessKeys, 0}}) {
    const pgss::Traffic traffic = traffic_at(workload_of(mix), kExportMax);
    const pgss::Churn real = pgss::settle_table(traffic, 1, {}).churn;
    const auto& insertions = real.insertions_per_statement;
    const double one_offs_per_pass = pgss::victims_per_pass(kExportMax) * insertions.back() /
                                     std::reduce(insertions.begin(), insertions.end());
    // Entries are counted just before a pass, when they are half a pass more than on average.
    EXPECT_NEAR(pgss::expected_churn(traffic).one_off_life_passes,
                (real.entries.back() / one_offs_per_pass) - 0.5, 1);
  }
}

}  // namespace
}  // namespace pgstatsim
