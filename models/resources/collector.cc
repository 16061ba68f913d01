#include "models/resources/collector.h"

#include <algorithm>

namespace pgstatsim {
namespace {

/// Linux's default, against which each datagram counts with the kernel's own overhead.
constexpr double kSocketBufferBytes = 212'992;
constexpr double kDatagramOverheadBytes = 800;

}  // namespace

Collector::Collector(Host& host, const Receiver& receiver)
    : BackgroundProcess(host, *receiver.socket.cause),
      receiver_(receiver),
      socket_(host, receiver.socket) {}

sim::Task Collector::send(Worker& backend, double bytes) {
  const Costs& costs = backend.costs();
  backend.spend(account(), costs.udp_send_ns);
  co_await backend.run();
  socket_.take_turn(backend, costs.atomic_ns, costs.udp_transfers);
  Counts& counts = backend.host().tally.counts;
  ++counts[receiver_.messages];
  if (buffered_bytes_ >= kSocketBufferBytes) {
    ++counts[receiver_.drops];
    co_return;
  }
  queued_bytes_.push(bytes + kDatagramOverheadBytes);
  buffered_bytes_ += bytes + kDatagramOverheadBytes;
  co_await wake(backend);
}

sim::Task Collector::do_some_work(Worker& process) {
  buffered_bytes_ -= queued_bytes_.pop();
  process.spend(account(), process.costs().udp_receive_ns);
  co_await process.run();
}

void Collector::add_demand(const Load& load, const Receiver& receiver, double per_statement,
                           Demand& demand) {
  const Costs& costs = load.costs;
  const double messages_per_ns = load.statements_per_ns * per_statement;
  const double receiving_ns = load.slowdown * costs.udp_receive_ns;
  const double received_share = std::min(1.0, 1 / (messages_per_ns * receiving_ns));
  const Wakes wakes = mean_wakes(load, messages_per_ns, receiving_ns);
  const double turn_ns = costs.udp_transfers * load.any_transfer_ns();
  const double sender_ns = (load.slowdown * costs.udp_send_ns) + turn_ns + wakes.waker_ns;
  const double collector_ns = (received_share * receiving_ns) + wakes.own_ns;
  const Cause& cause = *receiver.socket.cause;
  demand.usage.line(cause).cpu_ns +=
      per_statement * (sender_ns + (load.has_spare_vcpu ? 0 : collector_ns));
  demand.add_serial(per_statement * turn_ns, cause, receiver.socket);
  demand.counts[receiver.messages] += per_statement;
  demand.counts[receiver.drops] += per_statement * (1 - received_share);
}

}  // namespace pgstatsim
