#include "models/resources/row_locks.h"

#include <gmock/gmock.h>

#include <array>

#include "tests/cpp/models/resources/bench.h"

namespace pgstatsim {
namespace {

using namespace std::chrono_literals;

sim::Task update_row(Worker& backend, RowLocks& locks, std::size_t client, std::uint64_t row,
                     sim::Time& locked) {
  backend.client = client;
  backend.stall(1us * static_cast<int>(client + 1));
  co_await locks.acquire(backend, row);
  locked = backend.now();
  backend.stall(10us);
  co_await locks.release(backend);
}

TEST(RowLocks, ARowGoesRoundInOrderOfArrivalAndHoldsUpNoOther) {
  Bench bench(4, {});
  RowLocks locks(bench.host, kTestResource);
  std::array<sim::Time, 4> locked{};
  for (std::size_t client = 0; const std::uint64_t row : {7, 7, 8, 7}) {
    bench.start(update_row, locks, client, row, locked.at(client));
    ++client;
  }
  bench.host.simulation.run();
  EXPECT_THAT(locked, testing::ElementsAre(1us, 11us, 3us, 21us));
  EXPECT_EQ(bench.waits().asleep_ns, 9'000 + 17'000);
}

/// In M/M/1 at three quarters of capacity, the mean wait is three services.
TEST(RowLocks, EachRowIsAQueueOfItsOwn) {
  const Costs costs;
  const Load load{.costs = costs, .clients = 1e9, .statements_per_ns = 0.0075};
  EXPECT_NEAR(RowLocks::mean_wait_ns(load, 1, 10, 1000), 3000, 1e-3);
}

}  // namespace
}  // namespace pgstatsim
