#include "models/resources/wal_flusher.h"

#include <gmock/gmock.h>

#include <array>

#include "tests/cpp/models/resources/bench.h"

namespace pgstatsim {
namespace {

using namespace std::chrono_literals;

sim::Task commit_at(Worker& backend, WalFlusher& wal, sim::Duration arrival, sim::Time& done) {
  backend.stall(arrival);
  co_await wal.flush(backend, 10us);
  done = backend.now();
}

TEST(WalFlusher, ThoseWhoComeDuringAFlushShareTheNext) {
  Bench bench(4, {});
  WalFlusher wal(bench.host, kTestResource);
  std::array<sim::Time, 4> done{};
  for (std::size_t index = 0; const sim::Duration arrival : {1us, 2us, 9us, 40us}) {
    bench.start(commit_at, wal, arrival, done.at(index++));
  }
  bench.host.simulation.run();
  EXPECT_THAT(done, testing::ElementsAre(11us, 21us, 21us, 50us));
  EXPECT_EQ(bench.waits().asleep_ns, 10'000 + 19'000 + 12'000 + 10'000);
}

TEST(WalFlusher, OneClientWaitsForOneFlushAndACrowdForTwo) {
  const Costs costs;
  const auto wait_ns = [&](double clients) {
    const Load load{.costs = costs, .clients = clients, .statements_per_ns = clients / 2e6};
    return WalFlusher::mean_wait_ns(load, 1, 1e6);
  };
  EXPECT_EQ(wait_ns(1), 1e6);
  EXPECT_EQ(wait_ns(100), 2e6);
}

}  // namespace
}  // namespace pgstatsim
