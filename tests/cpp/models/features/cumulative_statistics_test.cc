#include "tests/cpp/models/features/both_models.h"

namespace pgstatsim {
namespace {

PGSTATSIM_TEST_BOTH_MODELS(TableCounters);

TEST_P(TableCounters, GoToTheCollectorOnlyUpToVersion14) {
  const auto figures_of = [](const char* version) {
    return alone({{"pg_version", version}, {"network_stats", "socket"}}).figures;
  };
  const auto figures = figures_of("14");
  EXPECT_NEAR(figures.at("collector_messages_per_s") / figures.at("tps"), 2, 0.01);
  EXPECT_FALSE(figures_of("15").contains("collector_messages_per_s"));
}

TEST_P(TableCounters, TheStatsfileIsRewrittenForItsReadersWhateverTheThroughput) {
  for (const char* tps : {"1000", "9000"}) {
    const auto figures = alone({{"pg_version", "13"},
                                {"tables", "10000"},
                                {"stats_read_interval_s", "2"},
                                {"baseline_tps", tps}})
                             .figures;
    EXPECT_NEAR(figures.at("statsfile_written_bytes_per_s") / figures.at("statsfile_bytes"), 0.5,
                1e-9);
  }
}

TEST_P(TableCounters, NetworkCountersQueueAtTheirDatabasesEntry) {
  const Prediction prediction =
      answer({{"machine", "c7i.24xlarge"}, {"preload", "off"}, {"network_stats", "socket"}});
  EXPECT_EQ(prediction.waits.at(0).resource, "database_entry");
}

}  // namespace
}  // namespace pgstatsim
