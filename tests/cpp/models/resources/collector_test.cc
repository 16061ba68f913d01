#include "models/resources/collector.h"

#include <gtest/gtest.h>

#include "tests/cpp/models/resources/bench.h"

namespace pgstatsim {
namespace {

constexpr Receiver kTestReceiver{kTestResource};

sim::Task send_messages(Worker& backend, Collector& collector, int messages) {
  for (int sent = 0; sent < messages; ++sent) co_await collector.send(backend, 200);
  backend.leave();
}

Costs socket_costs(double send_ns, double receive_ns) {
  Costs costs;
  costs.udp_send_ns = send_ns;
  costs.udp_receive_ns = receive_ns;
  return costs;
}

double simulated_drops(const Costs& costs, int messages) {
  Bench bench(2, costs);
  Collector collector(bench.host, kTestReceiver);
  bench.start(send_messages, collector, messages);
  bench.host.simulation.run();
  return kTestReceiver.dropped_share(bench.host.tally.counts);
}

/// Linux's 212,992 bytes hold 213 datagrams that count 1,000 each, and one more is being read.
TEST(Collector, ABurstLosesWhatTheSocketCannotHold) {
  EXPECT_EQ(simulated_drops(socket_costs(1000, 1e9), 214), 0);
  EXPECT_DOUBLE_EQ(simulated_drops(socket_costs(1000, 1e9), 1000), (1000 - 214) / 1000.0);
}

TEST(Collector, DropsWhatComesFasterThanItReadsInBothModels) {
  for (const auto& [receive_ns, dropped] : {std::pair{500.0, 0.0}, std::pair{4000.0, 0.75}}) {
    const Costs costs = socket_costs(1000, receive_ns);
    EXPECT_NEAR(simulated_drops(costs, 50'000), dropped, 0.005);
    Demand demand;
    Collector::add_demand({.costs = costs, .statements_per_ns = 1e-3}, kTestReceiver, 1, demand);
    EXPECT_DOUBLE_EQ(kTestReceiver.dropped_share(demand.counts), dropped);
  }
}

}  // namespace
}  // namespace pgstatsim
