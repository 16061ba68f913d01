#include "workloads/synthetic.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <vector>

#include "workloads/statement_source.h"

namespace pgstatsim {
namespace {

constexpr int kTransactions = 200'000;

/// How often each group is sent, a transaction.
std::vector<double> sample_calls(const Workload& workload) {
  const StatementSource source(workload);
  sim::Random random(1, 0);
  std::vector<double> calls(workload.groups.size());
  for (int transaction = 0; transaction < kTransactions; ++transaction) {
    for (std::uint32_t step = 0; step < workload.statements_per_transaction(); ++step) {
      calls[source.top_level(step, 0, random).group] += 1.0 / kTransactions;
      for (std::uint32_t left = source.nested_count(random); left > 0; --left) {
        calls[source.nested(0, random).group] += 1.0 / kTransactions;
      }
    }
  }
  return calls;
}

void expect_calls_as_declared(const Workload& workload) {
  const std::vector<double> calls = sample_calls(workload);
  for (std::size_t group = 0; group < calls.size(); ++group) {
    const double declared = workload.groups[group].calls_per_transaction;
    const double standard_error = std::sqrt(declared / kTransactions);
    EXPECT_NEAR(calls[group], declared, 4.5 * standard_error) << "group " << group;
  }
}

TEST(RecurringShapes, ZipfGroupsMatchTheExactSums) {
  constexpr std::uint64_t kShapes = 50'000;
  for (const double zipf : {0.0, 0.5, 1.0, 1.0 + 1e-12, 2.5}) {
    const Workload workload = recurring_shapes(kShapes, zipf, {});
    std::vector<double> exact_weights;
    double exact_total = 0;
    std::uint64_t rank = 0;
    for (const QueryGroup& group : workload.groups) {
      double& weight = exact_weights.emplace_back(0);
      for (std::uint64_t key = 0; key < group.keys; ++key) weight += std::pow(++rank, -zipf);
      exact_total += weight;
    }
    EXPECT_EQ(rank, kShapes);
    for (std::size_t group = 0; group < exact_weights.size(); ++group) {
      const double exact_share = exact_weights[group] / exact_total;
      ASSERT_NEAR(workload.groups[group].calls_per_transaction / exact_share, 1, 2e-4) << zipf;
    }
  }
}

TEST(RecurringShapes, ABillionMakeFewGroups) {
  const Workload workload = recurring_shapes(1'000'000'000, 1, {});
  const double harmonic_number = std::log(1e9) + std::numbers::egamma;
  EXPECT_LT(workload.groups.size(), 550U);
  EXPECT_NEAR(workload.groups.front().calls_per_transaction, 1 / harmonic_number, 1e-6);
}

TEST(StatementSource, DrawsZipfGroupsAtTheirRates) {
  Workload workload = recurring_shapes(300, 1, {});
  add_distinct_queries(workload, 0.1, kEndlessKeys, {});
  expect_calls_as_declared(workload);
}

TEST(StatementSource, ReplacesAShareOfAScriptAndNestsStatements) {
  for (const double ratio : {0.25, 1.0}) {
    Workload workload = tpcb_like(1);
    add_nested_statements(workload, 2, {});
    add_distinct_queries(workload, ratio, 1000, {});
    ASSERT_EQ(workload.groups.size(), 9U);
    EXPECT_DOUBLE_EQ(workload.groups[0].calls_per_transaction, 1 - ratio);
    EXPECT_DOUBLE_EQ(workload.groups[7].calls_per_transaction, 7 * 2);
    EXPECT_DOUBLE_EQ(workload.groups[8].calls_per_transaction, 7 * ratio);
    expect_calls_as_declared(workload);
  }
}

TEST(StatementSource, NestsAFractionOfAStatementOnAverage) {
  expect_calls_as_declared({.groups = {{}, {.calls_per_transaction = 0.3, .is_nested = true}}});
}

TEST(StatementSource, DrawsTheKeysOfAGroupUniformly) {
  const Workload workload = recurring_shapes(10, 0, {});
  const StatementSource source(workload);
  sim::Random random(1, 0);
  std::map<std::uint64_t, int> calls;
  for (int draw = 0; draw < 100'000; ++draw) ++calls[source.top_level(0, 0, random).key];
  EXPECT_EQ(calls.size(), 10U);
  for (const auto& [key, count] : calls) EXPECT_NEAR(count, 10'000, 400) << "key " << key;
}

TEST(StatementSource, EndlessQueriesDoNotRepeat) {
  Workload workload = select_only();
  add_distinct_queries(workload, 1, kEndlessKeys, {});
  const StatementSource source(workload);
  sim::Random random(1, 0);
  std::set<std::uint64_t> keys;
  for (int draw = 0; draw < 20'000; ++draw) keys.insert(source.top_level(0, 0, random).key);
  EXPECT_EQ(keys.size(), 20'000U);
  EXPECT_EQ(group_of(*keys.begin()), 1U);
  EXPECT_EQ(group_of(*keys.rbegin()), 1U);
}

TEST(StatementSource, ClientsShareOnlyTransactionControlOfTheirOwnStatements) {
  const Workload workload = own_statements(3, 4, {});
  const StatementSource source(workload);
  sim::Random random(1, 0);
  std::set<std::uint64_t> keys;
  for (int client = 0; client < 4; ++client) {
    for (std::uint32_t step = 0; step < workload.script_length; ++step) {
      keys.insert(source.top_level(step, client, random).key);
    }
  }
  EXPECT_EQ(keys.size(), 2U + 3 * 4);
}

}  // namespace
}  // namespace pgstatsim
