#include "models/resources/resource_set.h"

#include <gtest/gtest.h>

#include "models/resources/lwlock.h"
#include "tests/cpp/models/resources/bench.h"

namespace pgstatsim {
namespace {

TEST(ResourceSet, GivesOneInstanceToAllWhoNameTheSameResourceAndIndex) {
  const Resource other = kTestResource;
  Bench bench(1, {});
  ResourceSet resources(bench.host);
  const LwLock* lock = &resources.of<LwLock>(kTestResource);
  EXPECT_EQ(&resources.of<LwLock>(kTestResource), lock);
  EXPECT_NE(&resources.of<LwLock>(kTestResource, 1), lock);
  EXPECT_NE(&resources.of<LwLock>(other), lock);
}

}  // namespace
}  // namespace pgstatsim
