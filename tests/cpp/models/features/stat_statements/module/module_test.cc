#include "models/features/stat_statements/module/module.h"

#include <gtest/gtest.h>

#include "analysis/predict/make_setup.h"
#include "models/engines/simulated/simulate.h"
#include "models/features/stat_statements/module/accounts.h"

namespace pgstatsim::pgss {
namespace {

double stores_per_transaction(const Scenario& scenario) {
  const Setup setup = make_setup(scenario, {});
  const Module module(scenario, setup);
  double stores = 0;
  for (std::size_t group = 0; group < module.paths.size(); ++group) {
    stores += setup.workload.groups[group].calls_per_transaction * module.paths[group].stores();
  }
  return stores;
}

TEST(Module, TakesTheSharedLockAsOftenAsEachVersionDoes) {
  const auto tpcb = [](const char* version, const char* protocol) {
    return stores_per_transaction(
        scenario_of({{"workload", "tpcb-like"}, {"pg_version", version}, {"protocol", protocol}}));
  };
  EXPECT_EQ(tpcb("15", "simple"), 12);
  EXPECT_EQ(tpcb("17", "extended"), 7);
  EXPECT_EQ(tpcb("18", "extended"), 12);
  EXPECT_EQ(tpcb("13", "prepared"), 7);
  EXPECT_EQ(tpcb("14", "prepared"), 5);
}

TEST(Module, FollowsItsSettings) {
  EXPECT_EQ(stores_per_transaction(scenario_of({{"no_constants", "on"}})), 1);
  EXPECT_EQ(stores_per_transaction(scenario_of({{"track_planning", "on"}})), 3);
  EXPECT_EQ(
      stores_per_transaction(scenario_of({{"track_planning", "on"}, {"protocol", "prepared"}})), 1);
  EXPECT_EQ(stores_per_transaction(scenario_of({{"track", "none"}, {"pg_version", "12"}})), 1);
  EXPECT_EQ(stores_per_transaction(scenario_of({{"track", "none"}, {"pg_version", "13"}})), 0);
  EXPECT_EQ(stores_per_transaction(scenario_of({{"compute_query_id", "off"}})), 0);
  EXPECT_EQ(stores_per_transaction(scenario_of({{"nested_statements", "3"}})), 2);
  EXPECT_EQ(stores_per_transaction(scenario_of({{"nested_statements", "3"}, {"track", "all"}})), 5);
  EXPECT_EQ(
      stores_per_transaction(scenario_of({{"workload", "tpcb-like"}, {"track_utility", "off"}})),
      10);
}

TEST(Module, NeedsTheSharedMemoryOfEachVersion) {
  for (const auto& [version, megabytes] :
       {std::pair{"9.3", 6.0}, {"9.4", 1.0}, {"15", 1.95}, {"18", 2.3}}) {
    const Scenario scenario = scenario_of({{"pg_version", version}, {"max", "5000"}});
    const pgstatsim::Setup setup = make_setup(scenario, {});
    EXPECT_NEAR(Module(scenario, setup).shared_memory_bytes() / 1e6, megabytes, 0.05) << version;
  }
}

/// A long run from an empty table does every pass and compaction when it comes.
TEST(Simulate, StagedEpisodesCostWhatNaturalOnesDo) {
  Scenario scenario = scenario_of({{"machine", "c7i.4xlarge"},
                                   {"distinct_ratio", "0.1"},
                                   {"max", "20000"},
                                   {"text_bytes", "3000"}});
  const Context context;
  const auto run = [&](const Drive& drive) {
    const pgstatsim::Setup setup = make_setup(scenario, context);
    return simulate(setup, make_features(scenario, setup, context), drive, {}, {});
  };
  const Outcome staged = run({});
  // The difference of two runs leaves out the filling of the table.
  scenario.set("statements", "500000");
  const Outcome filling = run({.statement_limit = 500'000});
  const Outcome longer = run({.statement_limit = 2'500'000});
  const double natural_tps = 2e6 / ((2.5e6 / longer.tps) - (0.5e6 / filling.tps));
  EXPECT_GT(staged.per_transaction.cpu_ns(&kCompaction), 100);
  EXPECT_NEAR(staged.tps / natural_tps, 1, 0.04);
}

}  // namespace
}  // namespace pgstatsim::pgss
