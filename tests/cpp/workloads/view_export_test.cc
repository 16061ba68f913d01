#include "workloads/view_export.h"

#include <gmock/gmock.h>

#include <cmath>

#include "pgstatsim/input_error.h"
#include "sim/random.h"

namespace pgstatsim {
namespace {

constexpr std::uint32_t kDefaultTextBytes = 77;

Workload group_entries(const ViewExport& entries) {
  return workload_from_export(entries, kDefaultTextBytes);
}

TEST(ViewExport, LikeEntriesShareAGroup) {
  const Workload workload = group_entries({{.calls = 100, .total_time_ms = 2, .text_bytes = 70},
                                           {.calls = 100, .total_time_ms = 4, .text_bytes = 90},
                                           {.calls = 800},
                                           {.calls = 0}});
  ASSERT_EQ(workload.groups.size(), 2U);
  const QueryGroup& pair = workload.groups[0];
  EXPECT_EQ(pair.keys, 2U);
  EXPECT_EQ(pair.text_bytes, 80U);
  EXPECT_DOUBLE_EQ(pair.calls_per_transaction, 0.2);
  EXPECT_THAT(pair.execute_ns, testing::Optional(testing::DoubleEq(30'000)));
  EXPECT_EQ(workload.groups[1].text_bytes, kDefaultTextBytes);
  EXPECT_FALSE(workload.groups[1].execute_ns);
}

TEST(ViewExport, EntriesOfDifferentKindsStayApart) {
  const Workload workload = group_entries({{.calls = 10},
                                           {.calls = 10, .command = Command::kUtility},
                                           {.calls = 10, .has_constants = false},
                                           {.calls = 10, .text_bytes = 5000}});
  EXPECT_EQ(workload.groups.size(), 4U);
}

TEST(ViewExport, GroupingKeepsTheTotals) {
  sim::Random random(1, 0);
  ViewExport entries(20'000);
  double calls = 0;
  double time_ms = 0;
  double text_bytes = 0;
  for (ExportedEntry& entry : entries) {
    entry.calls = std::floor(std::pow(1e6, random.uniform()));
    entry.total_time_ms = entry.calls * random.exponential(0.1);
    entry.text_bytes = 20 + random.below(2000);
    calls += entry.calls;
    time_ms += *entry.total_time_ms;
    text_bytes += *entry.text_bytes;
  }
  const Workload workload = group_entries(entries);
  std::uint64_t keys = 0;
  double mean_ns = 0;
  double grouped_bytes = 0;
  for (const QueryGroup& group : workload.groups) {
    keys += group.keys;
    mean_ns += group.calls_per_transaction * group.execute_ns.value();
    grouped_bytes += static_cast<double>(group.keys * group.text_bytes);
  }
  EXPECT_LT(workload.groups.size(), entries.size() / 4);
  EXPECT_EQ(keys, entries.size());
  EXPECT_NEAR(mean_ns, 1e6 * time_ms / calls, 1e-3);
  EXPECT_NEAR(grouped_bytes / text_bytes, 1, 1e-3);
}

TEST(ViewExport, NestedEntriesAddCallsButNoTime) {
  const Workload workload = group_entries(
      {{.calls = 10, .total_time_ms = 5}, {.calls = 30, .total_time_ms = 4, .is_toplevel = false}});
  ASSERT_EQ(workload.groups.size(), 2U);
  EXPECT_DOUBLE_EQ(workload.groups[0].calls_per_transaction, 1);
  EXPECT_TRUE(workload.groups[1].is_nested);
  EXPECT_DOUBLE_EQ(workload.groups[1].calls_per_transaction, 3);
  EXPECT_EQ(workload.groups[1].execute_ns, 0);
}

TEST(ViewExport, EndlessQueriesResembleTheirExamples) {
  const ViewExport examples{{.calls = 1, .total_time_ms = 1, .text_bytes = 800},
                            {.calls = 1, .total_time_ms = 3, .text_bytes = 1000}};
  const Workload workload =
      group_entries({{.calls = 600}, entries_like(examples, kEndlessKeys, 400)});
  ASSERT_EQ(workload.groups.size(), 2U);
  const QueryGroup& one_offs = workload.groups[0];
  EXPECT_EQ(one_offs.keys, kEndlessKeys);
  EXPECT_EQ(one_offs.text_bytes, 900U);
  EXPECT_TRUE(one_offs.is_ad_hoc);
  EXPECT_DOUBLE_EQ(one_offs.calls_per_transaction, 0.4);
  EXPECT_THAT(one_offs.execute_ns, testing::Optional(testing::DoubleEq(2e6)));
}

TEST(ViewExport, ARewriteLeavesAFamilyItsSkeletonsAndItsCalls) {
  ViewExport seen(90, {.calls = 1, .family = Family::kInLists});
  seen[0].skeleton = 1;
  Workload workload =
      group_entries({{.calls = 1, .keys = 50}, entries_like(seen, kEndlessKeys, 50)});
  rewrite_family(workload, Family::kInLists, seen);
  EXPECT_EQ(workload.groups[0].keys, 2U);
  EXPECT_DOUBLE_EQ(workload.groups[0].calls_per_transaction, 0.5);
  EXPECT_EQ(workload.groups[1].keys, 50U);
}

TEST(ViewExport, WithoutATopLevelCallIsRefused) {
  EXPECT_THROW(group_entries({}), InputError);
  EXPECT_THROW(group_entries({{.calls = 0}}), InputError);
  EXPECT_THROW(group_entries({{.calls = 5, .is_toplevel = false}}), InputError);
}

}  // namespace
}  // namespace pgstatsim
