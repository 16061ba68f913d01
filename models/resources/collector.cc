#include "models/resources/collector.h"

#include <algorithm>
#include <utility>

namespace pgstatsim {
namespace {

/// Linux's default, against which each datagram counts with the kernel's own overhead.
constexpr double kSocketBufferBytes = 212'992;
constexpr double kDatagramOverheadBytes = 800;

/// A message is over long before a statement is, so the collector slows no sibling thread.
constexpr int kCollectorDemandVcpus = 0;

/// On a busy machine the vCPU goes to the collector, and then back to a backend.
constexpr double kSwitchesPerWake = 2;

}  // namespace

Collector::Collector(Host& host, const Receiver& receiver)
    : receiver_(receiver),
      account_(host.account(*receiver.socket.cause)),
      process_(host, kCollectorDemandVcpus),
      socket_(host, receiver.socket),
      life_(receive(process_)) {}

sim::Task Collector::send(Worker& backend, double bytes) {
  const Costs& costs = backend.costs();
  backend.spend(account_, costs.udp_send_ns);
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
  if (!std::exchange(is_asleep_, false)) co_return;
  backend.spend(account_, costs.wake_post_ns);
  if (backend.cpu().has_idle_vcpu())
    backend.spend_stalled(account_, costs.kick_ns(backend.host().mean_transfer_ns));
  co_await backend.run();
  co_await backend.wake(process_);
}

sim::Task Collector::receive(Worker& process) {
  for (;;) {
    co_await process.block();
    do {
      while (!queued_bytes_.empty()) {
        buffered_bytes_ -= queued_bytes_.pop();
        process.spend(account_, process.costs().udp_receive_ns);
        co_await process.run();
      }
      process.spend(account_, process.costs().sleep_ns);
      co_await process.run();
    } while (!queued_bytes_.empty());
    is_asleep_ = true;
  }
}

void Collector::add_demand(const Load& load, const Receiver& receiver, double per_statement,
                           Demand& demand) {
  const Costs& costs = load.costs;
  const double messages_per_ns = load.statements_per_ns * per_statement;
  const double receiving_ns = load.slowdown * costs.udp_receive_ns;
  const double received_share = std::min(1.0, 1 / (messages_per_ns * receiving_ns));
  const double waking_ns = costs.context_switch_ns + (load.idle_chance * costs.idle_wake_ns) +
                           (load.slowdown * costs.sleep_ns);
  // A message finds it asleep between its busy periods, as in a queue with a set-up time.
  const double wakes =
      std::max(0.0, 1 - (messages_per_ns * receiving_ns)) / (1 + (messages_per_ns * waking_ns));
  const double turn_ns = costs.udp_transfers * load.any_transfer_ns();
  const double sender_ns = (load.slowdown * costs.udp_send_ns) + turn_ns +
                           (wakes * ((load.slowdown * costs.wake_post_ns) +
                                     (load.idle_chance * costs.kick_ns(load.transfer_ns))));
  const double collector_ns =
      (received_share * receiving_ns) +
      (wakes * ((kSwitchesPerWake * costs.context_switch_ns) + (load.slowdown * costs.sleep_ns)));
  const Cause& cause = *receiver.socket.cause;
  demand.usage.line(cause).cpu_ns +=
      per_statement * (sender_ns + (load.has_spare_vcpu ? 0 : collector_ns));
  demand.add_serial(per_statement * turn_ns, cause, receiver.socket);
  demand.counts[receiver.messages] += per_statement;
  demand.counts[receiver.drops] += per_statement * (1 - received_share);
}

}  // namespace pgstatsim
