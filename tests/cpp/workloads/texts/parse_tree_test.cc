#include "workloads/texts/parse_tree.h"

#include <gtest/gtest.h>

namespace pgstatsim::texts {
namespace {

TEST(ParseTree, FindsValuesBehindStringsThatLookLikeJson) {
  const ParseTree tree(
      R"({"version":1,"stmts":[{"stmt":{"Some":{"a":"}\",[\\","b":[{},{"c":-2}],"d":true}}},{}]})");
  const Node& statement = tree.statement();
  EXPECT_EQ(statement.key, "Some");
  EXPECT_EQ(statement.size, 3U);
  EXPECT_EQ(statement["a"].text, R"(}\",[\\)");
  EXPECT_EQ(statement["b"].text, R"([{},{"c":-2}])");
  EXPECT_EQ(statement["b"].back()["c"].text, "-2");
  EXPECT_EQ(statement["d"].text, "true");
  EXPECT_EQ(statement["none"]["either"].front().back().text, "");
}

TEST(ParseTree, HasNoStatementIfThereIsNoneOrItIsTooDeep) {
  EXPECT_EQ(ParseTree(R"({"stmts":[]})").statement().key, "");
  const auto nested = [](std::size_t depth) {
    return R"({"stmts":[{"stmt":{"Some":)" + std::string(depth, '[') + std::string(depth, ']') +
           "}}]}";
  };
  EXPECT_EQ(ParseTree(nested(900)).statement().key, "Some");
  EXPECT_EQ(ParseTree(nested(1100)).statement().key, "");
}

}  // namespace
}  // namespace pgstatsim::texts
