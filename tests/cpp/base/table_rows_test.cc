#include "base/table_rows.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sim/random.h"

namespace pgstatsim {
namespace {

using testing::ElementsAre;

TEST(TableRows, ARecordThatIsNotPlainLeavesNoTrace) {
  TableRows rows(2);
  for (const char* record : {"1", "1,a,", "x,a", R"(1,"a)", R"(1,"a"b)", R"(1,"a"")", "1, a", ""}) {
    EXPECT_FALSE(rows.append_if_plain(1, record, ',', 0)) << record;
  }
  EXPECT_TRUE(rows.append_if_plain(2, "7,\"a,\"\"\n\"\n", ',', 0));
  EXPECT_TRUE(rows.append_if_plain(4, "8,", ',', 0));
  EXPECT_THAT(rows.column(1), ElementsAre("a,\"\n", ""));
  EXPECT_THAT(rows.only({1}).lines(), ElementsAre(4));
}

// Under the sanitizers this also shows that no record is read beyond its end.
TEST(TableRows, AnyRecordThatItTakesHasACount) {
  constexpr std::string_view kBytes = "11,,\"\" a\n";
  sim::Random random(1, 0);
  TableRows rows(2);
  for (std::size_t line = 0; line < 20'000; ++line) {
    std::vector<char> record(random.below(8));
    for (char& byte : record) byte = kBytes[random.below(kBytes.size())];
    rows.append_if_plain(line, {record.data(), record.size()}, ',', 1);
  }
  EXPECT_GT(rows.size(), 100U);
  EXPECT_TRUE(rows.plain_numbers(1, true));
}

}  // namespace
}  // namespace pgstatsim
