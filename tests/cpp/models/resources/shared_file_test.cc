#include "models/resources/shared_file.h"

#include <gtest/gtest.h>

namespace pgstatsim {
namespace {

TEST(SharedFile, ColdCodeSlowsTheCallsButNotTheBytes) {
  Costs costs;
  costs.file_write_ns = 1000;
  costs.file_write_ns_per_byte = 0.5;
  costs.file_write_transfers = 4;
  costs.file_page_transfers = 3;
  const Work two_pages = shared_file::writing(costs, 8192, 2, 1.5);
  EXPECT_EQ(two_pages.compute_ns, 3000 + 4096);
  EXPECT_EQ(two_pages.transfers, 4 + 6);
}

}  // namespace
}  // namespace pgstatsim
