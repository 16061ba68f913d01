#include "analysis/inputs/declarations.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "analysis/predict/figures.h"
#include "workloads/family.h"

namespace pgstatsim {
namespace {

template <typename List>
void expect_distinct_names(const List& declarations) {
  std::set<std::string_view> names;
  for (const auto* declaration : declarations) {
    EXPECT_TRUE(names.insert(declaration->name).second) << declaration->name;
  }
}

TEST(Declarations, NoTwoOfAKindShareAName) {
  expect_distinct_names(all_parameters());
  expect_distinct_names(all_costs());
  expect_distinct_names(all_causes());
  expect_distinct_names(all_resources());
  expect_distinct_names(figures::all());
}

TEST(Declarations, TheFamiliesThatParametersNameAreThoseWithARewrite) {
  std::vector<std::string> names;
  for (const FamilyFacts& family : kFamilies) {
    if (!family.rewrite.empty()) names.emplace_back(family.name);
  }
  EXPECT_EQ(find_parameter(all_parameters(), "flooded_by").choice_list(), names);
  names.insert(names.begin(), "none");
  EXPECT_EQ(find_parameter(all_parameters(), "rewritten").choice_list(), names);
}

TEST(Declarations, EachResourceCountsAsADeclaredCause) {
  for (const Resource* resource : all_resources()) {
    EXPECT_EQ(std::ranges::count(all_causes(), resource->cause), 1) << resource->name;
  }
}

}  // namespace
}  // namespace pgstatsim
