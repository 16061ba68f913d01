#include "tests/cpp/models/features/both_models.h"

namespace pgstatsim {
namespace {

PGSTATSIM_TEST_BOTH_MODELS(LogicalLevel);

/// Creating and dropping a function changes four catalog rows, in two commands.
TEST_P(LogicalLevel, LogsEachCatalogChangeAndFromVersion14EachCommandsInvalidations) {
  for (const auto& [version, records] : {std::pair{"13", 4}, {"14", 6}}) {
    const Prediction prediction =
        alone({{"workload", "createfunction"}, {"wal_level", "logical"}, {"pg_version", version}},
              cost("wal_record_ns", 1000) + "," + cost("file_write_ns_per_byte", 0, "ns/byte"));
    EXPECT_NEAR(prediction.time_us.at("logical_wal"), records, 0.01) << version;
  }
}

TEST_P(LogicalLevel, NeedsAVersionThatHasItAndAWorkloadThatWrites) {
  expect_refusal({{"wal_level", "logical"}, {"workload", "tpcb-like"}, {"pg_version", "9.3"}},
                 "9.4");
  expect_refusal({{"wal_level", "logical"}}, "tpcb-like");
}

}  // namespace
}  // namespace pgstatsim
