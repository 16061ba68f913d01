#include "models/resources/collector.h"

#include <algorithm>
#include <utility>

namespace pgstatsim {
namespace {

/// Linux's default, against which each datagram counts with the kernel's own overhead.
constexpr double kSocketBufferBytes = 212'992;
constexpr double kDatagramOverheadBytes = 800;

/// What a sender pays to get at the socket's queue.
double queueing_ns(const Load& load) {
  return load.costs.udp_transfers * load.transfer_ns * load.other_share();
}

/// The collector's time for a message.
double receiving_ns(const Load& load) { return load.slowdown * load.costs.udp_receive_ns; }

double received_share(const Load& load, double per_statement) {
  return std::min(1.0, 1 / (load.statements_per_ns * per_statement * receiving_ns(load)));
}

}  // namespace

Collector::Collector(Host& host, Cause cause)
    : cause_(cause), process_(host), life_(receive(process_)) {
  process_.run_only_briefly();
}

std::string_view Collector::count_name(bool of_dropped) const {
  if (cause_ == Cause::kCustom) return of_dropped ? "custom drops" : "custom messages";
  return of_dropped ? "drops" : "messages";
}

sim::Task Collector::send(Worker& backend, double bytes) {
  const Costs& costs = backend.costs();
  backend.spend(cause_, costs.udp_send_ns);
  co_await backend.run();
  backend.touch(cause_, socket_, costs.atomic_ns, costs.udp_transfers);
  auto& counts = backend.host().tally.counts;
  ++counts[count_name(false)];
  if (buffered_bytes_ >= kSocketBufferBytes) {
    ++counts[count_name(true)];
    co_return;
  }
  queued_bytes_.push(bytes + kDatagramOverheadBytes);
  buffered_bytes_ += bytes + kDatagramOverheadBytes;
  if (!std::exchange(is_asleep_, false)) co_return;
  backend.spend(cause_, costs.wake_post_ns);
  if (backend.cpu().has_idle_vcpu()) backend.spend_stalled(cause_, costs.idle_kick_ns);
  co_await backend.run();
  co_await backend.wake(process_);
}

sim::Task Collector::receive(Worker& process) {
  for (;;) {
    co_await process.block();
    do {
      while (!queued_bytes_.empty()) {
        buffered_bytes_ -= queued_bytes_.pop();
        process.spend(cause_, process.costs().udp_receive_ns);
        co_await process.run();
      }
      process.spend(cause_, process.costs().sleep_ns);
      co_await process.run();
    } while (!queued_bytes_.empty());
    is_asleep_ = true;
  }
}

void Collector::report(const Tally& tally, const std::string& prefix, Report& report) const {
  const double sent = tally.count(count_name(false));
  report.figures[prefix + "_messages_per_s"] = 1e9 * sent / tally.elapsed_ns;
  report.figures[prefix + "_dropped_pct"] =
      sent > 0 ? 100 * tally.count(count_name(true)) / sent : 0;
}

void Collector::add_demand(const Load& load, double per_statement, Cause cause, Demand& demand) {
  if (per_statement == 0) return;
  const Costs& costs = load.costs;
  const double messages_per_ns = load.statements_per_ns * per_statement;
  const double waking_ns = costs.context_switch_ns + (load.idle_chance * costs.idle_wake_ns) +
                           (load.slowdown * costs.sleep_ns);
  // A message finds it asleep between its busy periods, as in a queue with a set-up time.
  const double wakes = std::max(0.0, 1 - (messages_per_ns * receiving_ns(load))) /
                       (1 + (messages_per_ns * waking_ns));
  const double sender_ns =
      (load.slowdown * costs.udp_send_ns) + queueing_ns(load) +
      (wakes * ((load.slowdown * costs.wake_post_ns) + (load.idle_chance * costs.idle_kick_ns)));
  const double collector_ns =
      (received_share(load, per_statement) * receiving_ns(load)) +
      (wakes * ((2 * costs.context_switch_ns) + (load.slowdown * costs.sleep_ns)));
  demand.usage.cpu_ns[cause] +=
      per_statement * (sender_ns + (load.has_spare_vcpu ? 0 : collector_ns));
  demand.add_serial(per_statement * queueing_ns(load), cause);
}

void Collector::report(const Load& load, double per_statement, const std::string& prefix,
                       Report& report) {
  report.figures[prefix + "_messages_per_s"] = 1e9 * load.statements_per_ns * per_statement;
  report.figures[prefix + "_dropped_pct"] = 100 * (1 - received_share(load, per_statement));
}

}  // namespace pgstatsim
